"""What the assessor may look up to answer a question.

These get the research store alone. So they can write no result, and show none from the holdout.
"""

from dataclasses import dataclass

from alphasieve.firestore.research_store import ResearchStore
from alphasieve.schemas.experiment import Experiment, StoredExperiment
from alphasieve.schemas.llm import Lookup
from alphasieve.tools.chat.glossary import meaning_of, terms_in
from alphasieve.tools.strategy import dump_strategy
from alphasieve.tools.text import headline, metric_rows, ratio, settings_text

_LISTED = 15


@dataclass(frozen=True)
class Lookups:
    store: ResearchStore
    subject: str | None
    """The id of the experiment that the chat is about."""

    def __call__(self, lookup: Lookup) -> str:
        if lookup.tool == "glossary":
            return "\n".join(map(meaning_of, terms_in(lookup.argument))) or "There is no such term."
        key = lookup.argument if lookup.tool == "experiment" else None
        key = key or self.subject
        experiment = self.store.experiments.get(key) if key else None
        if lookup.tool == "experiment":
            return _in_full(experiment) if experiment else "There is no such experiment."
        same_data = {"context.seal": experiment.context.seal} if experiment else {}
        order = "score" if lookup.tool == "best" and experiment else "timestamp"
        found = self.store.experiments.find(
            same_data, order_by=order, descending=True, limit=_LISTED
        )
        return "\n".join(map(_in_short, found)) or "No experiment is stored."


def _in_short(experiment: StoredExperiment) -> str:
    result = experiment.backtest_result
    return (
        f"{experiment.id}, {experiment.strategy_name}: rated {experiment.assessment.verdict}, "
        f"score {ratio(experiment.score)}; validation: {headline(result) if result else 'none'}"
    )


def _in_full(experiment: StoredExperiment) -> str:
    training = experiment.training_result
    lines = [
        _in_short(experiment),
        f"Brief: {experiment.context.brief or 'none'}",
        f"Idea: {experiment.idea.hypothesis}",
        f"Chosen from {training.trials.count} trials: {settings_text(training.parameters)}",
        *experiment.assessment.observations,
    ]
    if isinstance(experiment, Experiment):
        lines += [experiment.context.costs.describe(), dump_strategy(experiment.strategy)]
        windows = {"Training": experiment.training_result.metrics}
        windows |= {"Validation": experiment.backtest_result} if experiment.backtest_result else {}
        for window, metrics in windows.items():
            lines += [
                f"{window} window:",
                *(f"- {n}: {value}" for n, value in metric_rows(metrics)),
            ]
    return "\n".join(lines)
