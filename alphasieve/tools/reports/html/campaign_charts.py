"""A campaign's experiments: against luck, against each other, and against their baselines."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from alphasieve.schemas.evidence import Evidence
from alphasieve.schemas.experiment import Comparison, Experiment, StoredExperiment
from alphasieve.schemas.record import Record
from alphasieve.schemas.seal import Trials
from alphasieve.tools.arrays import Ints
from alphasieve.tools.evidence.trials import luck_probability
from alphasieve.tools.reports.html.drawing import FAINT, GAIN, INK, PAPER, SEAL, Chart, is_narrow
from alphasieve.tools.reports.html.typography import with_minus
from alphasieve.tools.text import figure

LOWEST_T = -4  # costs can sink a strategy so far that all the others would share one pixel


def luck_chart(experiments: Sequence[Experiment], evidence: Evidence, trials: Trials) -> Chart:
    later = evidence.validation_trials
    edges = [e.validation_edge if later else e.research_edge for e in experiments]
    return against_luck(
        [edge.t_statistic for edge in edges if edge],
        ("Champion", evidence.edge.t_statistic),
        evidence.t_needed,
        lambda t: luck_probability(t, trials.independent),
        "t statistic of alpha, before the holdout",
        "The champion among the experiments, and against luck's best",
    )


def against_luck(
    statistics: Sequence[float],
    chosen: tuple[str, float],
    needed: float,
    luck: Callable[[float], float],
    label: str,
    description: str,
) -> Chart:
    """Draw how high the best t statistic gets by luck alone, above a dot for each of `statistics`.

    `luck` gives the chance that the best trial reaches a t statistic with no edge.
    """
    found = [max(t, LOWEST_T) for t in statistics]
    title, best = chosen
    low, high = min(*found, best, needed - 4), max(*found, best, needed + 1)
    grid = np.linspace(low - 0.3, high + 0.5, 300)
    density = -np.gradient([luck(t) for t in grid], grid)
    density /= density.max()

    def draw(axes: Axes) -> None:
        axes.fill_between(grid, density, color=SEAL, alpha=0.16, linewidth=0)
        axes.plot(grid[density > 0.002], density[density > 0.002], color=SEAL, linewidth=1)
        axes.axhline(0, color=FAINT, linewidth=0.8)
        places, levels = _stacked(found, np.ptp(grid) / (45 if is_narrow(axes) else 110))
        depths = -0.08 - levels * min(0.07, 0.45 / max(levels.max(), 1))
        axes.plot(places, depths, "o", color=FAINT, markersize=5.5, markeredgewidth=0)
        for t, name, colour, height in (
            (needed, f"Needed: {needed:.2f}", SEAL, 1.08),
            (best, f"{title}: {best:.2f}", GAIN, 1.24),
        ):
            axes.plot([t, t], [0, height], color=colour, linestyle="--" if t == needed else "-")
            side = "right" if t > np.quantile(grid, 0.85) else "center"
            backing = {"facecolor": PAPER, "linewidth": 0, "pad": 1}
            axes.text(t, height + 0.03, name, color=colour, ha=side, bbox=backing)
        axes.set(xlabel=label, yticks=[], xlim=grid[[0, -1]])
        axes.set_ylim(top=1.4)

    return Chart(description, draw, 270)


def lineage_chart(
    experiments: Sequence[StoredExperiment], line: Sequence[StoredExperiment], lowest: float | None
) -> Chart:
    """Each experiment is joined to the one that it varies. `line` leads to the champion."""
    floor = -np.inf if lowest is None else lowest
    places = {e.id: (e.cycle, max(e.score, floor)) for e in experiments if e.score is not None}
    links = [
        (places[str(e.parent_id)], places[e.id])
        for e in experiments
        if e.id in places and e.parent_id in places
    ]
    descent = np.reshape([places[e.id] for e in line if e.id in places], (-1, 2))

    def draw(axes: Axes) -> None:
        axes.add_collection(LineCollection(links, color=FAINT, linewidth=0.7, alpha=0.6))
        cycles, heights = np.transpose(list(places.values()))
        axes.plot(cycles, heights, "o", color=FAINT, markersize=5.5, markeredgewidth=0)
        axes.plot(*descent.T, "o-", color=GAIN, markersize=8, markeredgecolor=PAPER)
        axes.xaxis.set_major_locator(ticker.MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))
        axes.set(xlabel="Cycle", ylabel="Score")

    return Chart("Each experiment by its cycle, joined to its parent", draw)


def _stacked(values: Sequence[float], width: float) -> tuple[list[float], Ints]:
    """A dot plot: each value moves to the middle of its bin, and onto those already there."""
    bins = Counter(round(value / width) for value in values)
    places = [at * width for at, count in bins.items() for _ in range(count)]
    return places, np.concatenate([np.arange(count) for count in bins.values()])


def family_trees(experiments: Sequence[StoredExperiment]) -> Iterator[tuple[int, StoredExperiment]]:
    """Each experiment with its depth, followed by its descendants."""
    known = {experiment.id for experiment in experiments}
    children: dict[str | None, list[StoredExperiment]] = defaultdict(list)
    for experiment in reversed(experiments):
        children[experiment.parent_id if experiment.parent_id in known else None].append(experiment)
    waiting = [(0, root) for root in children[None]]
    while waiting:
        depth, experiment = waiting.pop()
        yield depth, experiment
        waiting += [(depth + 1, child) for child in children[experiment.id]]


def baseline_chart(metrics: Record | dict[str, object]) -> Chart:
    """Takes a `Comparison` as the store gives it back for a scenario that it does not know."""
    found = Comparison.model_validate(dict(metrics))
    values = {"this design": found.value, **found.baselines}

    def draw(axes: Axes) -> None:
        lengths = [value or 0 for value in values.values()]
        colours = [GAIN, *[FAINT] * len(found.baselines)]
        bars = axes.barh(list(values), lengths, height=0.55, color=colours)
        axes.bar_label(bars, [with_minus(figure(v)) for v in values.values()], padding=5, color=INK)
        axes.margins(x=0.25)
        axes.invert_yaxis()
        axes.grid(False)
        axes.set_xticks([])
        axes.spines.bottom.set_visible(False)

    return Chart("The metric beside its baselines", draw, height=20 + 34 * len(values))
