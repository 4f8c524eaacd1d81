"""The seal on a table's rows, and their keeper."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from alphasieve.firestore.store import Store
from alphasieve.schemas.campaign import CampaignResult, Conclusion
from alphasieve.schemas.errors import CampaignError
from alphasieve.schemas.evidence import RowHoldout
from alphasieve.schemas.experiment import TableExperiment
from alphasieve.schemas.keys import digest, row_seal_key
from alphasieve.schemas.memory import best_first
from alphasieve.schemas.remedies import Option, Remedy
from alphasieve.schemas.requests import ResearchOptions
from alphasieve.schemas.scenario import TableScenario
from alphasieve.schemas.seal import RowSeal, Trials
from alphasieve.tools.evidence.alpha import opening_level, upper_tail
from alphasieve.tools.evidence.rows import Keys, fingerprint, row_keys
from alphasieve.tools.scenarios.engine import TableEngine, Trained
from alphasieve.tools.text import chance

_SKETCHED = 256
_RECOGNISED = 0.1  # of a sketch: so a tenth of a table is still that table


def seal_rows(store: Store, rows: pd.DataFrame) -> tuple[RowSeal, Keys]:
    """The seal that the rows have or now get, and a key for each row.

    A table is recognised though rows were added or removed, or it was given more columns.
    """
    # A run on fewer columns has a seal of its own, which must not displace the table's.
    for seal in sorted(store.row_seals.find(), key=lambda s: (-len(s.columns), -len(s.openings))):
        if set(seal.columns) <= set(rows.columns):
            keys = row_keys(rows[list(seal.columns)])
            sketch = np.array([int(key, 16) for key in seal.sketch], np.uint64)
            if np.isin(sketch, keys).mean() >= _RECOGNISED:
                return seal, keys
    columns = sorted(rows.columns)
    keys = row_keys(rows[columns])
    smallest = tuple(f"{key:x}" for key in np.sort(keys)[:_SKETCHED].tolist())
    seal = RowSeal(id=row_seal_key(columns, smallest), columns=columns, sketch=smallest)
    store.row_seals.create(seal)
    return seal, keys


class TableKeeper:
    """The champion is always tested, since that test is also the final estimate."""

    def __init__(
        self,
        store: Store,
        operation_id: str,
        request: ResearchOptions,
        engine: type[TableEngine[Any]],
    ) -> None:
        self._store, self._operation_id = store, operation_id
        self._division = division = engine.divide(request, lambda rows: seal_rows(store, rows)[1])
        rows, sealed = division.rows, division.sealed
        seal, keys = seal_rows(store, rows)
        self._seal, self._research_keys, self._sealed_keys = seal.id, keys[~sealed], keys[sealed]
        self.scenario = TableScenario(
            kind=request.engine,
            dataset=request.data,
            dataset_hash=fingerprint(rows),
            research_hash=digest(fingerprint(rows[~sealed]), seal.id, *division.rules),
            seal=seal.id,
            gates=request.gates,
            bypass_gates=request.bypass_gates,
            **division.conditions,
        )
        self.engine = engine(self.scenario, division.research, request.brief)

    def introduction(self, home: Path) -> str:
        description = self._division.description or f"{len(self._sealed_keys):,} rows are sealed."
        return f"{self.scenario.dataset}: {description}"

    def fix_split(self) -> None:
        """Note which rows research has had, in case the table is divided another way later."""
        content = io.BytesIO()
        np.save(content, np.sort(self._research_keys))
        file = self._store.files.put(content.getvalue())
        self._store.row_seals.update(self._seal, lambda s: s.but(seen=_joined(s.seen, file)))

    def trials(self) -> Trials:
        return self._store.trials_under([self._seal])

    def incumbent(self, recalled: Sequence[TableExperiment]) -> TableExperiment | None:
        same = [e for e in recalled if e.context.scenario == self.scenario.key]
        # If the gates rejected them all, this run's may be easier to pass.
        return self.choose_champion(same) or next(iter(same), None)

    def choose_champion(self, experiments: Sequence[TableExperiment]) -> TableExperiment | None:
        """Of equals the first, which is the simplest: a model with no share adds nothing."""
        return min(best_first(experiments), key=lambda e: (-(e.score or 0), e.cycle), default=None)

    def conclude(
        self, champion: TableExperiment | None, rivals: Sequence[TableExperiment]
    ) -> Conclusion:
        if champion is None:
            return Conclusion(trials=self.trials(), champion=None)
        evidence = champion.backtest_result
        return Conclusion(trials=self.trials(), champion=champion.id, evidence=evidence)

    def cite(self, champion: TableExperiment, conclusion: Conclusion) -> None:
        """The test is also this submission's final estimate, so it is always made."""

    def opening_message(
        self, champion: TableExperiment, conclusion: Conclusion, insist: bool
    ) -> str:
        openings = _joined(self._store.row_seals.require(self._seal).openings, self._operation_id)
        level = opening_level(1 + openings.index(self._operation_id))
        return (
            f"Opening the {len(self._sealed_keys):,} sealed rows for {champion.strategy_name}, to "
            f"test at {chance(level)}."
        )

    def test(self, champion: TableExperiment) -> RowHoldout:
        files, operation = self._store.files, self._operation_id
        seal = self._store.row_seals.update(
            self._seal, lambda s: s.but(openings=_joined(s.openings, operation))
        )
        number = 1 + seal.openings.index(operation)
        level = opening_level(number)
        weights = files.get(champion.weights) if champion.weights else None
        trained = Trained(champion.training_result, weights)
        found = self.engine.test(champion.strategy, trained, self._division.holdout)
        p = None if found.z_score is None else upper_tail(found.z_score)
        shortfalls = []
        if p is None:
            shortfalls.append("the sealed rows cannot tell it from an uninformed guess")
        elif p > level:
            shortfalls.append(
                f"luck gives such a gain {chance(p)} of the time, and the limit was {chance(level)}"
            )
        seen = np.concatenate([np.load(io.BytesIO(files.get(key))) for key in seal.seen])
        return RowHoldout(
            opening=number,
            level=level,
            p_value=p,
            shortfalls=shortfalls,
            metrics=found,
            seen_rows=int(np.isin(self._sealed_keys, seen).sum()),
        )

    def deliver(self, result: CampaignResult[TableExperiment, Any, Any, Any]) -> None:
        if self._division.deliver is None:
            return
        champion = next((e for e in result.experiments if e.id == result.champion), None)
        if not result.experiments:
            raise CampaignError(
                f"No cycle finished, so there is no submission. {result.failures[-1].error}"
            )
        if champion is None:
            raise CampaignError(
                "The gates rejected every design, so there is no submission. The first: "
                f"{result.experiments[0].gate_rejection_reason}.",
                Remedy("To write one all the same, run again with ", Option("bypass_gates"), "."),
            )
        self._division.deliver(champion)


def _joined(items: tuple[str, ...], item: str) -> tuple[str, ...]:
    return items if item in items else (*items, item)
