"""Counting trials."""

from alphasieve.firestore.store import Store
from alphasieve.schemas.record import now
from alphasieve.schemas.seal import LedgerEntry, Trials


def record_trials(
    store: Store, key: str, seal: str, command: str, strategy_name: str, trials: Trials
) -> None:
    """Count the trials under a key of `schemas.keys`, unless they have been counted before."""
    store.ledger.create(
        LedgerEntry(
            id=key,
            seal=seal,
            at=now(),
            command=command,
            strategy_name=strategy_name,
            trials=trials,
        )
    )


def trials_under(store: Store, seals: list[str]) -> Trials:
    def total(name: str) -> float:
        return sum(store.ledger.total(name, {"seal": seal}) for seal in seals)

    # Rounded, since the order of a sum of floats is the store's to choose.
    independent = round(total("trials.independent"), 6)
    return Trials(count=round(total("trials.count")), independent=independent)
