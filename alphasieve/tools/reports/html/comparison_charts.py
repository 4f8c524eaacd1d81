"""A metric beside its baselines."""

from matplotlib.axes import Axes

from alphasieve.schemas.experiment import Comparison
from alphasieve.schemas.record import Record
from alphasieve.tools.reports.html.drawing import Chart
from alphasieve.tools.reports.html.palette import FAINT, GAIN, INK
from alphasieve.tools.reports.html.typography import with_minus
from alphasieve.tools.text import figure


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
