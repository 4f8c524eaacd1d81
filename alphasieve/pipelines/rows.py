"""The seal on a table's rows, and its referee."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from alphasieve.agents.lab import Lab
from alphasieve.firestore.ledger import trials_under
from alphasieve.firestore.store import Store
from alphasieve.schemas.campaign import AnyCampaign, AnyCampaignResult, AnyConclusion
from alphasieve.schemas.errors import UsageError
from alphasieve.schemas.evidence import RowHoldout
from alphasieve.schemas.experiment import AnyExperiment, Comparison
from alphasieve.schemas.keys import digest, row_seal_key
from alphasieve.schemas.requests import Study
from alphasieve.schemas.scenario import AnyScenario
from alphasieve.schemas.seal import RowSeal, Trials
from alphasieve.schemas.trace import best_first
from alphasieve.tools.arrays import Bools
from alphasieve.tools.evidence.alpha import opening_level, upper_tail
from alphasieve.tools.evidence.rows import Keys, fingerprint, row_keys
from alphasieve.tools.reports.summaries import comparison_campaign_summary, comparison_leaderboard
from alphasieve.tools.reports.verdicts import explain_row_verdict
from alphasieve.tools.text import chance

_SKETCHED = 256
_RECOGNISED = 0.1  # of a sketch: so a tenth of a table is still that table


@dataclass(frozen=True, eq=False)
class RowCustody:
    store: Store
    seal: RowSeal
    rows: pd.DataFrame
    keys: Keys
    """One for each row. They are as good as random, and the same in any copy of the table."""

    def conditions(self, request: Study, sealed: Bools, *rules: object) -> dict[str, Any]:
        """The fields that every scenario has. `rules` is whatever else would change a result."""
        return {
            "kind": request.engine,
            "dataset": request.data,
            "dataset_hash": fingerprint(self.rows),
            "research_hash": digest(fingerprint(self.rows[~sealed]), self.seal.id, *rules),
            "seal": self.seal.id,
            "gates": request.gates,
            "bypass_gates": request.bypass_gates,
        }

    def hand_over(self, sealed: Bools) -> Keys:
        """Note that research has the other rows from now on, and give the keys of the sealed."""
        content = io.BytesIO()
        np.save(content, np.sort(self.keys[~sealed]))
        file = self.store.files.put(content.getvalue())
        self.store.row_seals.update(self.seal.id, lambda s: s.but(seen=_joined(s.seen, file)))
        return self.keys[sealed]


def seal_rows(store: Store, rows: pd.DataFrame) -> RowCustody:
    """Under the seal that the rows already have, though some were added, removed or given more."""
    # A run on fewer columns has a seal of its own, which must not displace the table's.
    for seal in sorted(store.row_seals.find(), key=lambda s: (-len(s.columns), -len(s.openings))):
        if set(seal.columns) <= set(rows.columns):
            keys = row_keys(rows[list(seal.columns)])
            sketch = np.array([int(key, 16) for key in seal.sketch], np.uint64)
            if np.isin(sketch, keys).mean() >= _RECOGNISED:
                return RowCustody(store, seal, rows, keys)
    columns = sorted(rows.columns)
    keys = row_keys(rows[columns])
    smallest = tuple(f"{key:x}" for key in np.sort(keys)[:_SKETCHED].tolist())
    seal = RowSeal(id=row_seal_key(columns, smallest), columns=columns, sketch=smallest)
    store.row_seals.create(seal)
    return RowCustody(store, seal, rows, keys)


@dataclass(frozen=True, eq=False)
class RowReferee:
    """The champion is always tested, since that test is also the final estimate."""

    scenario: AnyScenario
    research: Any
    sealed: Any
    """For `ExecutionStrategy.hold_out`, which gives a `Comparison`."""
    sealed_keys: Keys
    store: Store

    def trials(self) -> Trials:
        return trials_under(self.store, [self.scenario.seal])

    def introduction(self, lab: Lab) -> str:
        return f"{self.scenario.dataset}: {len(self.sealed_keys):,} rows are sealed."

    def incumbent(self, recalled: Sequence[AnyExperiment]) -> AnyExperiment | None:
        same = [e for e in recalled if e.context.scenario == self.scenario.key]
        # If the gates rejected them all, this run's may be laxer.
        return self.choose(same) or next(iter(same), None)

    def standings(
        self, campaign: AnyCampaign, experiments: Sequence[AnyExperiment], cycles: int
    ) -> str:
        return comparison_leaderboard(campaign, experiments, cycles)

    def choose(self, experiments: Sequence[AnyExperiment]) -> AnyExperiment | None:
        """Of equals the first, which is the simplest: a model with no share adds nothing."""
        return min(best_first(experiments), key=lambda e: (-(e.score or 0), e.cycle), default=None)

    def summon(self, lab: Lab, chosen: AnyExperiment | None) -> NoReturn:
        raise UsageError(
            "Sealed rows are opened only for a campaign's champion, and every campaign tests its "
            "own. `alphasieve report ID` shows that test."
        )

    def weigh(
        self, lab: Lab, champion: AnyExperiment | None, rivals: Sequence[AnyExperiment]
    ) -> AnyConclusion:
        if champion is None:
            return AnyConclusion(trials=self.trials(), champion=None)
        evidence = champion.backtest_result
        return AnyConclusion(trials=self.trials(), champion=champion.id, evidence=evidence)

    def notice(self, lab: Lab, champion: AnyExperiment, conclusion: AnyConclusion) -> str:
        openings = self.store.row_seals.require(self.scenario.seal).openings
        level = opening_level(1 + _joined(openings, lab.operation_id).index(lab.operation_id))
        return (
            f"Opening the {len(self.sealed_keys):,} sealed rows for {champion.strategy_name}, to "
            f"test at {chance(level)}."
        )

    def test(self, lab: Lab, champion: AnyExperiment) -> RowHoldout:
        seal = self.store.row_seals.update(
            self.scenario.seal, lambda s: s.but(openings=_joined(s.openings, lab.operation_id))
        )
        number = 1 + seal.openings.index(lab.operation_id)
        level = opening_level(number)
        trained = lab.trained(champion.training_result, champion.weights)
        found: Comparison = lab.execution.hold_out(
            self.scenario, champion.strategy, trained, self.sealed
        )
        p = None if found.z_score is None else upper_tail(found.z_score)
        shortfalls = []
        if p is None:
            shortfalls.append("the sealed rows cannot tell it from an uninformed guess")
        elif p > level:
            shortfalls.append(
                f"luck gives such a gain {chance(p)} of the time, and the limit was {chance(level)}"
            )
        seen = np.concatenate([np.load(io.BytesIO(self.store.files.get(key))) for key in seal.seen])
        return RowHoldout(
            opening=number,
            level=level,
            p_value=p,
            shortfalls=shortfalls,
            metrics=found,
            seen_rows=int(np.isin(self.sealed_keys, seen).sum()),
        )

    def explain(self, conclusion: AnyConclusion, name: str | None) -> str:
        if conclusion.holdout is None:
            return "The gates rejected every design, so the holdout stays sealed."
        return explain_row_verdict(RowHoldout.of(conclusion.holdout), str(name))

    def report(self, lab: Lab, result: AnyCampaignResult) -> str:
        return comparison_campaign_summary(result)


def _joined(items: tuple[str, ...], item: str) -> tuple[str, ...]:
    return items if item in items else (*items, item)
