"""The charts of a factor: its quantiles, its decay, and its rank IC through time."""

import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes

from alphasieve.schemas.factors import FactorReport, Horizon
from alphasieve.tools.factors.analysis import Measured
from alphasieve.tools.reports.html.drawing import FAINT, GAIN, LOSS, Chart
from alphasieve.tools.reports.html.track import thinned
from alphasieve.tools.reports.html.track_charts import percent_axis, time_axis
from alphasieve.tools.reports.html.typography import with_minus


def quantile_chart(result: Horizon) -> Chart:
    """Less the mean of the quantiles, so that the market's own return does not hide their order."""

    def draw(axes: Axes) -> None:
        returns = np.array(result.quantile_returns, np.float64)
        _bars(axes, np.arange(1, len(returns) + 1), returns - np.nanmean(returns))
        axes.xaxis.set_major_locator(ticker.MaxNLocator(10, integer=True))
        axes.set_xlabel("Quantile, from the lowest values to the highest")
        percent_axis(axes)

    return Chart("The mean return of each quantile, less the mean of them all", draw, height=230)


def decay_chart(report: FactorReport) -> Chart:
    def draw(axes: Axes) -> None:
        places = np.arange(len(report.decay))
        _bars(axes, places, np.array(list(report.decay.values()), np.float64))
        axes.set_xticks(places, [str(delay) for delay in report.decay])
        axes.set_xlabel("Delay in bars")
        _plain_axis(axes)

    return Chart("The rank IC with one bar's return, after each delay", draw, height=230)


def history_chart(factor: Measured, horizon: int) -> Chart:
    def draw(axes: Axes) -> None:
        total = np.nancumsum(factor.rank_ics[horizon])
        kept = thinned(total)
        axes.plot(factor.times[kept], total[kept], color=GAIN)
        axes.axhline(0, color=FAINT, linewidth=0.8)
        time_axis(axes)
        _plain_axis(axes)

    return Chart("The running sum of the rank IC", draw, height=230)


def _bars(axes: Axes, places: np.ndarray, heights: np.ndarray) -> None:
    axes.bar(places, heights, width=0.7, color=[GAIN if height > 0 else LOSS for height in heights])
    axes.axhline(0, color=FAINT, linewidth=0.8)


def _plain_axis(axes: Axes) -> None:
    axes.yaxis.set_major_formatter(lambda value, _: with_minus(f"{round(value, 9):g}"))
