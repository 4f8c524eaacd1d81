"""What listing and recalling cost as the embedded store grows to 100,000 experiments.

    python benchmarks/store.py [EXPERIMENTS]

A real campaign's records are repeated under new ids, all on one seal, which is the worst case. The
store is opened afresh for every timing. It needs about 5 kB of scratch space an experiment.
"""

import asyncio
import os
import random
import sys
import tempfile
from collections.abc import Callable
from datetime import timedelta
from functools import partial

from timing import median_seconds

import alphasieve
from alphasieve.firestore.store import Store, open_store
from alphasieve.holdout.market_seal import find_seal
from alphasieve.schemas.keys import digest
from alphasieve.schemas.settings import read_settings
from alphasieve.services.memory import recall, trace_of

LIMIT_MS = 100
SMALL = 1_000


def grow(store: Store, count: int) -> None:
    """Add copies until there are `count`, each with its ledger entry and a hypothesis."""
    experiments, entries = store.experiments.find(limit=20), store.ledger.find(limit=20)
    hypotheses, chance = store.hypotheses.find(limit=20), random.Random(count)
    for number in range(sum(map(len, store.experiments.pages())), count):
        model, key = chance.choice(experiments), digest(number)
        at = model.timestamp + timedelta(seconds=number)
        changes = {"id": key, "timestamp": at, "score": chance.gauss(0, 1), "meaning": key}
        store.experiments.put(model.model_copy(update=changes | {"operation_id": key[:2]}))
        store.ledger.put(chance.choice(entries).model_copy(update={"id": key}))
        store.hypotheses.put(
            chance.choice(hypotheses).model_copy(update={"id": key, "updated": at})
        )


def page(store: Store, after: str | None = None) -> None:
    found = store.experiments.find(order_by="timestamp", descending=True, limit=50, after=after)
    assert len(found) == 50  # noqa: S101


def memory(store: Store) -> None:
    """All that a campaign reads before its first design."""
    scenario = store.campaigns.find()[0].scenario
    custody = find_seal(store, alphasieve.load_data("sample"))
    assert custody  # noqa: S101
    trace_of(store, scenario, custody.trials(), recall(store, scenario))


def opened(work: Callable[[Store], None]) -> None:
    with open_store(read_settings()) as store:
        work(store)


def main(count: int) -> int:
    asyncio.run(alphasieve.run_campaign(model="search", data="sample", cycles=12))
    slowest = 0.0
    print(f"{'Experiments':>12} {'':<16} {'Wall ms':>8} {'CPU ms':>8}")
    for size in sorted({min(SMALL, count), count}):
        opened(partial(grow, count=size))
        works = {
            "first page": page,
            "middle page": partial(page, after=digest(size // 2)),
            "memory, trials": memory,
        }
        for name, work in works.items():
            wall, cpu = (1e3 * s for s in median_seconds(partial(opened, work), 9))
            print(f"{size:>12,} {name:<16} {wall:>8.1f} {cpu:>8.1f}")
            slowest = max(slowest, wall)
    return int(slowest >= LIMIT_MS)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(ALPHASIEVE_HOME=home, ALPHASIEVE_STORE="sqlite", ALPHASIEVE_BUCKET="")
        sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 100_000))
