"""What `experiments show` prints below an experiment's summary."""

from collections.abc import Sequence
from typing import NamedTuple

from alphasieve.schemas.experiment import AnyExperiment, Experiment
from alphasieve.tools.strategy import dump_strategy
from alphasieve.tools.text import metric_rows


class Details(NamedTuple):
    """A table, if there are rows, and then some text."""

    header: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    text: str = ""


def trading_details(stored: AnyExperiment) -> Details:
    experiment = Experiment.of(stored)
    text = f"{experiment.context.costs.describe()}\n\n{dump_strategy(experiment.strategy)}"
    if experiment.backtest_result is None:
        return Details(text=text)
    training = metric_rows(experiment.training_result.metrics)
    both = zip(training, metric_rows(experiment.backtest_result), strict=True)
    return Details(("Metric", "Training", "Validation"), [(*a, b[1]) for a, b in both], text)
