"""Joining two versions of a seal or a ledger entry. Neither side's count is ever lowered."""

from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

from alphasieve.schemas.seal import LedgerEntry, Opening, RowSeal, Seal, Trials, UnsealedUse


def merged_seal(kept: Seal, other: Seal) -> Seal:
    """Bars that either side has seen count as seen, so the later start of the holdout is kept."""
    later = other.split.holdout_start > kept.split.holdout_start
    split = other.split if later else kept.split
    retired = _distinct([*kept.retired, *other.retired])
    spent = {o.operation_id for o in retired if o.through <= split.holdout_start}
    openings: list[Opening] = []
    for opening in _distinct([*kept.openings, *other.openings]):
        if opening.operation_id not in spent:
            # Two stores may each have made a first opening, and together they have made two.
            number = max(opening.number, openings[-1].number + 1 if openings else 1)
            openings.append(opening.but(number=number))
    looks = dict.fromkeys(
        look
        for seal in (kept, other)
        for look in seal.looks
        if seal.split.holdout_start == split.holdout_start or look.through > split.holdout_start
    )
    return kept.but(
        symbols=sorted({*kept.symbols, *other.symbols}),
        start=min(kept.start, other.start),
        end=max(kept.end, other.end),
        probes=tuple(dict.fromkeys([*kept.probes, *other.probes])),
        split=split,
        openings=openings,
        looks=sorted(looks, key=lambda look: look.at),
        retired=sorted(retired, key=lambda opening: opening.at),
        joined=sorted({*kept.joined, *other.joined}),
    )


def merged_row_seal(kept: RowSeal, other: RowSeal) -> RowSeal:
    return kept.but(
        seen=tuple(dict.fromkeys([*kept.seen, *other.seen])),
        openings=tuple(dict.fromkeys([*kept.openings, *other.openings])),
    )


def merged_use(kept: UnsealedUse, other: UnsealedUse) -> UnsealedUse:
    return reduce(UnsealedUse.with_look, other.looks, kept)


def merged_entry(kept: LedgerEntry, other: LedgerEntry) -> LedgerEntry:
    count = max(kept.trials.count, other.trials.count)
    independent = max(kept.trials.independent, other.trials.independent)
    until = kept.until if kept.until == other.until else None
    return kept.but(trials=Trials(count=count, independent=independent), until=until)


MERGES: dict[str, Callable[[Any, Any], Any]] = {
    "seals": merged_seal,
    "row_seals": merged_row_seal,
    "unsealed_uses": merged_use,
    "ledger": merged_entry,
}


def _distinct(openings: Iterable[Opening]) -> list[Opening]:
    """Keep one opening for each operation, with its highest number and the most that it saw."""
    distinct: dict[str, Opening] = {}
    for opening in openings:
        known = distinct.get(opening.operation_id, opening)
        distinct[opening.operation_id] = known.but(
            number=max(known.number, opening.number),
            through=max(known.through, opening.through),
            continued_by=sorted({*known.continued_by, *opening.continued_by}),
        )
    return sorted(distinct.values(), key=lambda o: (o.number, o.at, o.operation_id))
