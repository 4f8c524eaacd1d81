"""The part of the store that the steps of research work with.

It has no campaigns, seals or signals, so it cannot show a result from the holdout. A file can be
read only by its key, and the key of a holdout's returns is kept with its campaign.
"""

from collections.abc import Mapping
from datetime import datetime

from alphasieve.firestore.collection import Collection
from alphasieve.firestore.documents import Documents
from alphasieve.firestore.files import Files
from alphasieve.schemas.experiment import Checkpoint, Reservation, StoredExperiment, read_experiment
from alphasieve.schemas.factors import MiningStage, StoredFactor
from alphasieve.schemas.record import now
from alphasieve.schemas.seal import LedgerEntry, Trials
from alphasieve.schemas.usage import Spend, Usage


class ResearchStore:
    def __init__(self, documents: Documents, files: Files) -> None:
        self.get_file, self.put_file = files.get, files.put
        self.experiments = Collection[StoredExperiment](documents, "experiments", read_experiment)
        self.checkpoints = Collection(documents, "checkpoints", Checkpoint.model_validate)
        self.reservations = Collection(documents, "reservations", Reservation.model_validate)
        self.spending = Collection(documents, "spending", Spend.model_validate)
        self.ledger = Collection(documents, "ledger", LedgerEntry.model_validate)
        self.factors = Collection(documents, "factors", StoredFactor.model_validate)
        self.mining = Collection(documents, "mining", MiningStage.model_validate)

    def experiments_of(self, operation_id: str) -> list[StoredExperiment]:
        return self.experiments.find({"operation_id": operation_id}, order_by="cycle")

    def record_trials(
        self,
        key: str,
        seal: str,
        command: str,
        name: str,
        trials: Trials,
        until: datetime | None = None,
        later: int = 0,
    ) -> None:
        """Count trials under a key of `schemas.keys`, unless they have been counted before."""
        entry = LedgerEntry(
            id=key, seal=seal, at=now(), command=command, strategy_name=name, trials=trials
        )
        self.ledger.create(entry.but(until=until, later=later))

    def trials_under(self, seals: list[str]) -> Trials:
        def total(name: str) -> float:
            return sum(self.ledger.total(name, {"seal": seal}) for seal in seals)

        # Rounded, since the order of a sum of floats is the store's to choose.
        independent = round(total("trials.independent"), 6)
        return Trials(count=round(total("trials.count")), independent=independent)

    def usage_of(self, equal: Mapping[str, str]) -> Usage | None:
        """What was spent for a `purpose` or an `operation_id`; `None` if it made no call."""
        parts = [spend.usage_at_most for spend in self.spending.find(equal)]
        if not parts:
            return None
        costs = [part.cost_usd for part in parts if part.cost_usd is not None]
        return Usage(
            calls=sum(part.calls for part in parts),
            input_tokens=sum(part.input_tokens for part in parts),
            cached_tokens=sum(part.cached_tokens for part in parts),
            output_tokens=sum(part.output_tokens for part in parts),
            cost_usd=sum(costs) if len(costs) == len(parts) else None,
        )
