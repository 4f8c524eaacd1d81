"""Equity and drawdown over the three windows."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib import dates, ticker
from matplotlib.axes import Axes

from alphasieve.tools.arrays import Floats, Times
from alphasieve.tools.reports.html.drawing import FAINT, GAIN, INK, MUTED, SEAL, Chart, is_narrow
from alphasieve.tools.reports.html.track import Track, drawdown, thinned
from alphasieve.tools.reports.html.typography import with_minus

STAKE = 100
_LOG_FROM = 5  # the highest value over the lowest
_LOG_TICKS = {15: (1, 1.5, 2, 3, 5, 7), 500: (1, 2, 5), np.inf: (1,)}  # by the same ratio


def is_logarithmic(track: Track) -> bool:
    return _spans_widely(np.array([track.equity, track.benchmark]))


def _spans_widely(values: Floats) -> bool:
    return bool(values.min() > 0 and values.max() / values.min() > _LOG_FROM)


def equity_chart(track: Track, legend: bool = False) -> Chart:
    """A picture needs a legend; a page has its own."""

    def draw(above: Axes, below: Axes) -> None:
        _draw_equity(above, track)
        _draw_drawdown(below, track)
        _name_windows(above, track)
        if legend:
            above.set_ylabel(f"Value of {STAKE}, after costs")
            above.legend(loc="upper left", reverse=True)

    return Chart("Equity and drawdown, beside the benchmark's", draw, height=430, panels=(5, 2))


def time_axis(axes: Axes) -> None:
    locator = dates.AutoDateLocator(minticks=3, maxticks=7 if is_narrow(axes) else 12)
    axes.xaxis.set_major_locator(locator)
    axes.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator))


def percent_axis(axes: Axes) -> None:
    axes.yaxis.set_major_locator(ticker.MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(lambda share, _: with_minus(f"{round(100 * share, 9):g}%"))


def _draw_equity(axes: Axes, track: Track) -> None:
    _plot(axes, track, lambda curve: STAKE * curve, width=1.4)
    value_axis(axes, np.array([track.equity, track.benchmark]))


def value_axis(axes: Axes, values: Floats) -> None:
    """For an upper panel. It is logarithmic if the values that were drawn span widely."""
    if _spans_widely(values):
        axes.set_yscale("log")
        low, high = axes.get_ylim()
        steps = next(steps for reach, steps in _LOG_TICKS.items() if high / low < reach)
        axes.yaxis.set_major_locator(ticker.LogLocator(subs=steps))
        axes.yaxis.set_minor_locator(ticker.NullLocator())
    axes.yaxis.set_major_formatter(lambda value, _: with_minus(_amount(value)))
    axes.tick_params(bottom=False)
    axes.spines.bottom.set_visible(False)


def _draw_drawdown(axes: Axes, track: Track) -> None:
    _plot(axes, track, drawdown, width=0.7)
    fill_drawdown(axes, track.days, drawdown(track.equity))


def fill_drawdown(axes: Axes, days: Times, depths: Floats) -> None:
    kept = thinned(depths)
    axes.fill_between(days[kept], depths[kept], color=GAIN, alpha=0.16, linewidth=0)
    axes.set_ylim(min(axes.get_ylim()[0], -0.001), 0)
    axes.set_title("Drawdown", loc="left", color=INK, size=13, weight="bold")
    percent_axis(axes)


def _plot(axes: Axes, track: Track, measure: Callable[[Floats], Floats], width: float) -> None:
    for label, values, colour in (
        ("Benchmark", measure(track.benchmark), FAINT),
        ("Strategy", measure(track.equity), GAIN),
    ):
        kept = thinned(values)
        axes.plot(track.days[kept], values[kept], color=colour, linewidth=width, label=label)
    training, validation, holdout = track.windows
    axes.axvspan(*dates.date2num(validation[1:]), color=FAINT, alpha=0.13, linewidth=0, zorder=0)
    axes.axvspan(*dates.date2num(holdout[1:]), color=SEAL, alpha=0.1, linewidth=0, zorder=0)
    axes.set_xlim(*dates.date2num([training.start, holdout.end]))
    time_axis(axes)


def _name_windows(axes: Axes, track: Track) -> None:
    """Names stand above the middle of their windows, where those are wide enough to hold them."""
    left, right = axes.get_xlim()
    width = axes.figure.bbox.width
    place: dict[str, Any] = {"transform": axes.get_xaxis_transform(), "ha": "center"}
    for name, start, end in track.windows:
        first, last = dates.date2num([start, end])
        if (last - first) / (right - left) * width < 55:  # pixels
            continue
        middle, colour = (first + last) / 2, SEAL if name == "Holdout" else MUTED
        axes.text(middle, 1.025, name, color=colour, size=11, **place)
        if name == "Holdout" and not track.holdout:
            turn = 90 if is_narrow(axes) else 0
            axes.text(middle, 0.5, "not tested", color=SEAL, va="center", rotation=turn, **place)


def _amount(value: float) -> str:
    return f"{value:,.10g}" if abs(value) < 1e6 else f"{value:.3g}".replace("e+0", "e")
