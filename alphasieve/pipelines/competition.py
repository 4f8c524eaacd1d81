"""A prediction competition: its scenario, and the submission at the end of its campaign."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from alphasieve.agents.lab import Lab
from alphasieve.pipelines.operations import Run
from alphasieve.pipelines.rows import RowReferee, seal_rows
from alphasieve.schemas.campaign import AnyCampaignResult
from alphasieve.schemas.competition import CompetitionExperiment, CompetitionScenario, Rules
from alphasieve.schemas.errors import CampaignError, UsageError
from alphasieve.schemas.keys import rules_part
from alphasieve.schemas.requests import CompeteRequest, Study
from alphasieve.tools.scenarios.competition.dataset import CompetitionData, read_competition
from alphasieve.tools.scenarios.competition.engine import refit
from alphasieve.tools.scenarios.competition.submission import (
    SubmissionLayout,
    check_destination,
    layout_for,
)
from alphasieve.tools.scenarios.competition.table import FOLDS, Table, last_share
from alphasieve.tools.scenarios.competition.validation import CrossValidation
from alphasieve.tools.text import listing

_SEALED_SHARE = 0.2


def admit_contest(run: Run, request: Study) -> "ContestReferee":
    """Whatever is wrong with the files is found here, before any work is done."""
    if not isinstance(request, CompeteRequest):
        raise UsageError("A competition needs a target and a metric. Use `alphasieve compete`.")
    rules = Rules.model_validate(request.model_dump(include=set(Rules.model_fields)))
    contest = read_competition(Path(str(request.data)).expanduser(), rules)
    out = Path(str(request.out)).expanduser().absolute()
    check_destination(out, contest)
    form, custody = layout_for(contest), seal_rows(run.store, contest.content)
    table = contest.training_table(custody.keys)
    sealed = last_share(table, rules, _SEALED_SHARE)
    # In the order of their keys, so that the order of the file decides nothing.
    order = np.argsort(custody.keys)
    research = CrossValidation(table.take(order[~sealed[order]]), rules)
    conditions = custody.conditions(
        request, sealed, rules_part(rules), contest.inputs, len(research.folds)
    )
    return ContestReferee(
        CompetitionScenario(**conditions, rules=rules, classes=table.classes),
        research,
        table.take(order[sealed[order]]),
        custody.hand_over(sealed),
        run.store,
        contest,
        table.take(order),
        form,
        out,
    )


@dataclass(frozen=True, eq=False)
class ContestReferee(RowReferee):
    contest: CompetitionData
    whole: Table
    form: SubmissionLayout
    out: Path

    def introduction(self, lab: Lab) -> str:
        contest, rules, classes = self.contest, self.contest.rules, self.whole.classes
        lines = [
            f"{self.scenario.dataset}: {len(self.research.table):,} rows in {FOLDS} {rules.folds} "
            f"folds, {len(self.sealed):,} sealed, and {len(contest.test.cells):,} to predict.",
            f"{rules.metric} of {rules.target}, from {listing(contest.inputs, 12)}.",
        ]
        if contest.ids:
            lines.append(f"Left out as ids: {listing(contest.ids)}.")
        if classes and not self.form.labels:
            named = [classes[position] for position in self.form.outputs.values()]
            lines.append(f"The submission gives the probability of {listing(named, 12)}.")
        return "\n".join([*lines, *(f"Warning: {warning}" for warning in contest.warnings())])

    def report(self, lab: Lab, result: AnyCampaignResult) -> str:
        found = next((e for e in result.experiments if e.id == result.champion), None)
        if not result.experiments:
            raise CampaignError(
                f"No cycle finished, so there is no submission. {result.failures[-1].error}"
            )
        if found is None:
            raise CampaignError(
                "The gates rejected every design, so there is no submission. The first: "
                f"{result.experiments[0].gate_rejection_reason}. To write one all the same, run "
                "again with --bypass-gates."
            )
        champion, contest = CompetitionExperiment.of(found), self.contest
        prediction = refit(
            champion.strategy,
            champion.training_result,
            contest.rules,
            self.whole,
            contest.test_table(),
        )
        self.form.write(prediction, self.out)
        return super().report(lab, result)
