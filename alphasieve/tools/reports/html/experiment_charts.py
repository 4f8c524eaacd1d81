"""One experiment up close: its trades, its grid, its training and its costs."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import combinations

import numpy as np
from matplotlib import colors, dates, patches, ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import LineCollection

from alphasieve.schemas.backtest import Metrics, Trade
from alphasieve.schemas.model import Curves
from alphasieve.tools.arrays import Times
from alphasieve.tools.backtest import Backtest
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.reports.html.drawing import FAINT, GAIN, HEAT, INK, LOSS, MUTED, PAPER, Chart
from alphasieve.tools.reports.html.replay import Surface
from alphasieve.tools.reports.html.track import thinned
from alphasieve.tools.reports.html.track_charts import percent_axis, time_axis
from alphasieve.tools.reports.html.typography import with_minus
from alphasieve.tools.text import shortened
from alphasieve.tools.training.parameters import MIN_TRADES

_SYMBOLS = 3
_TRADES = 25  # on one price chart
_SLICES = 6
_LONGEST_LABEL = 30
_WRITTEN_CELLS = (9, 14)  # across and up: a larger map has a colour bar in place of figures


def trade_charts(backtest: Backtest) -> list[tuple[str, int, int, Chart]]:
    """For the most traded symbols: the symbol, how many trades are drawn, and of how many."""
    charts = []
    for symbol, count in Counter(t.symbol for t in backtest.trades).most_common(_SYMBOLS):
        latest = [trade for trade in backtest.trades if trade.symbol == symbol][-_TRADES:]
        draw = partial(_draw_trades, backtest.panel, latest)
        charts.append((symbol, len(latest), count, Chart("Trades on the closing price", draw, 230)))
    return charts


def surface_charts(surface: Surface) -> list[Chart]:
    """A heat map for each pair of parameters, or a line if there is only one."""
    if len(surface.axes) == 1:
        return [Chart("Alpha Sharpe by parameter value", partial(_draw_profile, surface))]
    return [
        Chart("Alpha Sharpe by pair of parameter values", partial(_draw_heat, surface, *pair), 290)
        for pair in list(combinations(surface.axes, 2))[:_SLICES]
    ]


def loss_chart(curves: Curves) -> Chart:
    def draw(axes: Axes) -> None:
        axes.plot(curves.training, color=FAINT)
        axes.plot(curves.tail, color=GAIN)
        _mark(axes, curves.best_epoch, curves.tail[curves.best_epoch])
        axes.xaxis.set_major_locator(ticker.MaxNLocator(8, integer=True))
        axes.set(xlabel="Epoch", ylabel="Loss")

    return Chart("The model's loss after each epoch", draw)


def cost_chart(by_costs: Mapping[float, Metrics]) -> Chart:
    alphas = {factor: np.nan if m.alpha is None else m.alpha for factor, m in by_costs.items()}

    def draw(axes: Axes) -> None:
        axes.axhline(0, color=MUTED, linewidth=0.8)
        axes.plot(list(alphas), list(alphas.values()), color=GAIN, marker="o", markersize=4)
        _mark(axes, 1, alphas[1])
        axes.xaxis.set_major_formatter("{x:g}×")
        axes.set(xlabel="Costs, as a multiple of those assumed", ylabel="Alpha a year")
        percent_axis(axes)

    return Chart("Annual alpha as costs rise", draw)


def _draw_trades(panel: Panel, trades: Sequence[Trade], axes: Axes) -> None:
    entries, exits = _times([t.entry_time for t in trades]), _times([t.exit_time for t in trades])
    column = panel.symbols.index(trades[0].symbol)
    rows = np.flatnonzero(panel.present[:, column])
    first, last = np.searchsorted(panel.times[rows], [entries[0], exits.max()])
    margin = 5 + (last - first) // 30
    rows = rows[max(first - margin, 0) : last + margin]
    closes = panel.field("close")[rows, column]
    kept = thinned(closes)
    axes.plot(panel.times[rows[kept]], closes[kept], color=FAINT, linewidth=1)
    times = np.array([entries, exits])
    prices = np.array([[t.entry_price for t in trades], [t.exit_price for t in trades]])
    segments = np.transpose([dates.date2num(times), prices])
    won, long = np.transpose([(t.net_return > 0, t.side == "long") for t in trades])
    for colour, among in ((LOSS, ~won), (GAIN, won)):
        axes.add_collection(LineCollection(list(segments[among]), color=colour))
        for end, which, marker in ((0, long, "^"), (0, ~long, "v"), (1, among, "o")):
            at = (end, among & which)
            axes.plot(times[at], prices[at], marker, color=colour, ms=4 if end else 8, mew=0)
    axes.margins(x=0.008)
    time_axis(axes)


def _times(labels: Sequence[str]) -> Times:
    return np.array([label.removesuffix("+00:00") for label in labels], "datetime64[s]")


def _draw_profile(surface: Surface, axes: Axes) -> None:
    [(name, values)] = surface.axes.items()
    kept = np.union1d(thinned(surface.merit), [surface.chosen[name]])
    axes.axhline(0, color=MUTED, linewidth=0.8)
    axes.plot(np.array(values)[kept], surface.merit[kept], color=GAIN, marker="o", markersize=3)
    _mark(axes, values[surface.chosen[name]], surface.merit[surface.chosen[name]])
    axes.set(xlabel=shortened(name, _LONGEST_LABEL), ylabel="Alpha Sharpe")


def _draw_heat(surface: Surface, across: str, up: str, axes: Axes) -> None:
    reach = np.nanmax(np.abs(surface.merit), initial=0.01)
    plane = surface.through_chosen(across, up)
    merit, trades = surface.merit[plane], surface.trades[plane]
    image = axes.imshow(
        merit.T,
        cmap=HEAT,
        norm=colors.CenteredNorm(0, reach),
        origin="lower",
        aspect="auto",
        interpolation="nearest",
    )
    corner = (surface.chosen[across] - 0.5, surface.chosen[up] - 0.5)
    axes.add_patch(
        patches.Rectangle(corner, 1, 1, fill=False, edgecolor=INK, linewidth=1.8, clip_on=False)
    )
    _name_axis(axes.xaxis, across, surface.axes[across])
    _name_axis(axes.yaxis, up, surface.axes[up])
    axes.grid(False)
    if np.any(np.greater(merit.shape, _WRITTEN_CELLS)):
        bar = axes.figure.colorbar(image, label="Alpha Sharpe", ticks=ticker.MaxNLocator(5))
        bar.outline.set_linewidth(0)
        return
    for (x, y), value in np.ndenumerate(merit):
        figure = "" if np.isnan(value) else with_minus(f"{value:.2f}")
        shown = f"({figure})" if figure and trades[x, y] < MIN_TRADES else figure
        axes.text(x, y, shown, color=INK, size=11, ha="center", va="center_baseline")


def _name_axis(axis: Axis, name: str, values: Sequence[float]) -> None:
    shown = range(0, len(values), -(-len(values) // 7))
    axis.set_ticks(shown, [f"{values[at]:g}" for at in shown])
    axis.set_label_text(shortened(name, _LONGEST_LABEL))


def _mark(axes: Axes, x: float, y: float) -> None:
    axes.plot([x], [y], marker="o", markersize=9, color=INK, markeredgecolor=PAPER)
