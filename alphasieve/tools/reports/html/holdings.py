"""What a portfolio held before the seal: its positions, exposures and turnover."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from matplotlib import colors, dates
from matplotlib.axes import Axes

from alphasieve.schemas.signals import Signals
from alphasieve.tools.arrays import Floats, Times
from alphasieve.tools.checks.candidate import Candidate
from alphasieve.tools.checks.costs import check_capacity
from alphasieve.tools.formulas.groups import group_labels
from alphasieve.tools.reports.html.drawing import FAINT, GAIN, HEAT, LOSS, Chart, is_narrow
from alphasieve.tools.reports.html.track import thinned
from alphasieve.tools.reports.html.track_charts import percent_axis, time_axis
from alphasieve.tools.text import percent, shortened

_MAPPED_SYMBOLS = 20
_MAPPED_TIMES = 240


@dataclass(frozen=True)
class Holdings:
    candidate: Candidate
    today: Signals | None
    """Only for a strategy that was tested on the holdout, since it depends on sealed prices."""

    @cached_property
    def names(self) -> Mapping[str, str]:
        return self.candidate.market.labels()

    @property
    def as_of(self) -> str:
        return self.today.as_of if self.today else str(self._times[-1].astype("datetime64[D]"))

    @property
    def capacity(self) -> str:
        return check_capacity(self.candidate).message

    def position_rows(self) -> list[tuple[str, str, str]]:
        """The latest positions, the largest first."""
        held = dict(zip(self._symbols, self._weights[-1].tolist(), strict=True))
        if self.today:
            signs = {"long": 1, "short": -1}
            held = {p.symbol: signs[p.side] * abs(p.weight) for p in self.today.positions}
        largest = sorted((s for s in held if held[s]), key=lambda symbol: -abs(held[symbol]))
        return [
            (self.names.get(s, s), "long" if held[s] > 0 else "short", percent(held[s]))
            for s in largest
        ]

    def sector_rows(self) -> list[tuple[str, str, str, str]]:
        """Each sector's mean long, short and net share of equity. Empty if none is known."""
        labels = group_labels(self.candidate.market, "sector", self._symbols)
        sectors = np.array([label or "No sector" for label in labels])
        long, short = (side.mean(axis=0) for side in self._sides)
        sums = {s: (long[sectors == s].sum(), short[sectors == s].sum()) for s in set(sectors)}
        largest = sorted(sums.items(), key=lambda item: (item[1][1] - item[1][0], item[0]))
        rows = [(str(s), percent(a), percent(b), percent(a + b)) for s, (a, b) in largest if a or b]
        return rows if any(labels) else []

    def tiles(self) -> list[tuple[str, str, str]]:
        long, short = (float(side.sum(axis=1).mean()) for side in self._sides)
        count, turnover = (
            np.count_nonzero(self._weights, axis=1),
            self.candidate.run.metrics.turnover,
        )
        return [
            ("Positions", f"{count.mean():,.0f}", f"on average, and {count.max():,} at most"),
            ("Gross exposure", percent(long - short), "of equity, on average"),
            ("Net exposure", percent(long + short), "longs less shorts, on average"),
            ("Turnover", f"{turnover or 0:,.1f} times", "the equity, bought and sold a year"),
        ]

    def exposure_chart(self) -> Chart:
        def draw(axes: Axes) -> None:
            long, short = (side.sum(axis=1) for side in self._sides)
            lines = [(long + short, FAINT), (short, LOSS)] if short.any() else []
            for values, colour in (*lines, (long, GAIN)):
                kept = thinned(values)
                axes.plot(self._times[kept], values[kept], color=colour, linewidth=1)
            axes.axhline(0, color=FAINT, linewidth=0.5)
            percent_axis(axes)
            time_axis(axes)

        return Chart("Long and short exposure over time", draw, height=220)

    def history_chart(self) -> Chart:
        sizes = np.abs(self._weights).mean(axis=0)
        columns = np.argsort(-sizes, kind="stable")[
            : min(_MAPPED_SYMBOLS, max((sizes > 0).sum(), 1))
        ]
        stretches = np.array_split(self._weights[:, columns], min(_MAPPED_TIMES, len(self._times)))
        means = np.transpose([stretch.mean(axis=0) for stretch in stretches])

        def draw(axes: Axes) -> None:
            first, last = dates.date2num(self._times[[0, -1]])
            axes.imshow(
                means,
                cmap=HEAT,
                norm=colors.CenteredNorm(0, np.abs(means).max() or 1),
                aspect="auto",
                interpolation="nearest",
                extent=(first, last, len(columns) - 0.5, -0.5),
            )
            labels = [self.names[self._symbols[column]] for column in columns]
            longest = 12 if is_narrow(axes) else 28
            axes.set_yticks(range(len(columns)), [shortened(label, longest) for label in labels])
            axes.grid(visible=False)
            time_axis(axes)

        return Chart("The largest holdings over time", draw, height=50 + 19 * len(columns))

    @property
    def _weights(self) -> Floats:
        return self.candidate.run.weights

    @cached_property
    def _sides(self) -> tuple[Floats, Floats]:
        return self._weights.clip(min=0), self._weights.clip(max=0)

    @property
    def _symbols(self) -> tuple[str, ...]:
        return self.candidate.run.panel.symbols

    @property
    def _times(self) -> Times:
        run = self.candidate.run
        return run.panel.times[run.first_row : run.first_row + len(run.equity)]
