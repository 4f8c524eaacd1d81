"""Every kind of query that the product makes, and the indexes that Firestore needs for them.

An index names the fields that it compares in alphabetical order. After a change, run:

    python -m alphasieve.firestore.indexes > deploy/firestore.indexes.json

Firestore's documents hold a copy of just the fields named here, so documents from before a field
was added are not found by it until they are written again.
"""

import json
import sys
from typing import Any

from alphasieve.firestore.documents import Index

# What guards the holdout comes first, so that a copy which breaks off has counted everything.
COLLECTIONS = (
    *("seals", "row_seals", "unsealed_uses", "ledger", "spending", "experiments", "checkpoints"),
    *("hypotheses", "campaigns", "watchlists", "signals", "operations", "claims"),
    *("factors", "mining", "reservations"),
)

INDEXES = (
    Index("experiments", by="timestamp", use="descending"),
    Index("experiments", ("context.seal",), "timestamp", "descending"),
    Index("experiments", ("context.seal",), "score", "descending"),
    Index("experiments", ("context.scenario", "meaning")),
    Index("experiments", ("operation_id",), "cycle"),
    Index("hypotheses", ("seal",), "updated", "descending"),
    Index("factors", ("seal",)),
    Index("factors", ("name",)),
    Index("mining", ("operation_id",)),
    Index("ledger", ("seal",)),
    Index("operations", by="started", use="descending"),
    Index("watchlists", by="analysis_timestamp_utc", use="descending"),
    Index("watchlists", ("dataset",)),
    Index("signals", ("experiment",)),
    Index("spending", ("purpose",)),
    Index("spending", ("state",)),
    Index("spending", ("operation_id",)),
    Index("spending", ("operation_id",), "usage.cost_usd", "sum"),
    Index("spending", ("day",), "usage.cost_usd", "sum"),
    Index("ledger", ("seal",), "trials.count", "sum"),
    Index("ledger", ("seal",), "trials.independent", "sum"),
)

TEXT = "json"
"""The field of a Firestore document that holds the record."""
RECEIPTS = "receipts"
"""The collection that tells whether a write took effect."""
EXPIRES = "expires"


def require(needed: Index) -> None:
    """Refuse a query that Firestore could not serve, on whichever back end it is first made."""
    if needed != Index(needed.collection) and needed not in INDEXES:
        raise LookupError(f"No index serves this query. Add {needed} to {__name__}.INDEXES.")


def field_of(path: str) -> str:
    """Where a Firestore document keeps its copy of an indexed value."""
    return path.replace(".", "_")


def definitions() -> dict[str, Any]:
    """The content of `firestore.indexes.json`.

    Firestore indexes each field by itself, which serves equalities, and an order without them.
    """
    composite = [
        {
            "collectionGroup": index.collection,
            "queryScope": "COLLECTION",
            "fields": [
                *({"fieldPath": field_of(path), "order": "ASCENDING"} for path in index.equal),
                {
                    "fieldPath": field_of(index.by),
                    "order": "DESCENDING" if index.use == "descending" else "ASCENDING",
                },
            ],
        }
        for index in INDEXES
        if index.equal and index.by != "id"
    ]
    unindexed = [{"collectionGroup": c, "fieldPath": TEXT, "indexes": []} for c in COLLECTIONS]
    expiring = {"collectionGroup": RECEIPTS, "fieldPath": EXPIRES, "ttl": True, "indexes": []}
    return {"indexes": composite, "fieldOverrides": [*unindexed, expiring]}


if __name__ == "__main__":
    sys.stdout.write(json.dumps(definitions(), indent=2) + "\n")
