"""Recalling earlier experiments, and learning from new ones."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from alphasieve.firestore.store import Store
from alphasieve.schemas.experiment import StoredExperiment
from alphasieve.schemas.keys import hypothesis_key
from alphasieve.schemas.memory import Hypothesis, Standing, Trace
from alphasieve.schemas.scenario import StoredScenario
from alphasieve.schemas.seal import Trials

# Recall reads a bounded number of documents, however many are stored.
_LATEST = 150
_BEST = 30
_HYPOTHESES = 100


def recall(store: Store, scenario: StoredScenario) -> list[StoredExperiment]:
    """The latest and the best experiments on this data, oldest first."""
    find = partial(store.experiments.find, {"context.seal": scenario.seal}, descending=True)
    found = [*find(order_by="timestamp", limit=_LATEST), *find(order_by="score", limit=_BEST)]
    return sorted({e.id: e for e in found}.values(), key=lambda e: (e.timestamp, e.id))


def trace_of(
    store: Store, scenario: StoredScenario, trials: Trials, history: Sequence[StoredExperiment]
) -> Trace[Any]:
    hypotheses = store.hypotheses.find(
        {"seal": scenario.seal}, order_by="updated", descending=True, limit=_HYPOTHESES
    )
    return Trace(
        scenario=scenario, trials=trials, history=tuple(history), hypotheses=tuple(hypotheses)
    )


def learn(store: Store, experiments: Iterable[StoredExperiment]) -> None:
    """Record what each experiment tested and what it asks next. Doing so twice changes nothing."""
    for experiment in experiments:
        parent = store.experiments.get(experiment.parent_id) if experiment.parent_id else None
        for statement in (*experiment.assessment.hypotheses, experiment.idea.hypothesis):
            store.hypotheses.create(_untested(statement, experiment))
        key = hypothesis_key(experiment.context.seal, experiment.idea.hypothesis)
        store.hypotheses.update(key, partial(_tested, experiment, _finding(experiment, parent)))


def _untested(statement: str, experiment: StoredExperiment) -> Hypothesis:
    return Hypothesis(
        id=hypothesis_key(experiment.context.seal, statement),
        seal=experiment.context.seal,
        statement=statement,
        status="untested",
        updated=experiment.timestamp,
        proposed_by=experiment.id,
        tests={},
    )


def _finding(experiment: StoredExperiment, parent: StoredExperiment | None) -> Standing:
    """A variation claims to improve on its parent, so it has to do that too."""
    verdict, score = experiment.assessment.verdict, experiment.score
    if parent and parent.score is not None and score is not None and score <= parent.score:
        return "refuted"
    if verdict == "promising":
        return "validated"
    return "refuted" if verdict == "poor" else "inconclusive"


def _tested(experiment: StoredExperiment, finding: Standing, hypothesis: Hypothesis) -> Hypothesis:
    tests = {**hypothesis.tests, experiment.id: finding}
    decided = set(tests.values()) - {"inconclusive"}
    return hypothesis.but(
        tests=tests,
        status=decided.pop() if len(decided) == 1 else "inconclusive",
        updated=max(hypothesis.updated, experiment.timestamp),
    )
