"""Finding, making and renewing the seal on a market's holdout, and the ledger that goes with it."""

from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import cached_property, partial
from typing import TypeVar

import numpy as np

from alphasieve.firestore.store import Store
from alphasieve.schemas.errors import SealError
from alphasieve.schemas.evidence import RunsBeforeSeal
from alphasieve.schemas.keys import market_seal_key, unsealed_use_key
from alphasieve.schemas.record import now
from alphasieve.schemas.remedies import Command, Option, Remedy
from alphasieve.schemas.seal import Look, Opening, Seal, Split, Trials, UnsealedUse
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.sessions import day_start, session_of
from alphasieve.tools.evidence.probes import probes_of, recognises
from alphasieve.tools.evidence.rivals import trials_from
from alphasieve.tools.evidence.split import moment_label, span, split_time, trading_days

R = TypeVar("R", Seal, UnsealedUse)

_NEXT_SESSION = timedelta(days=10)  # the longest that markets close for a holiday


@dataclass(frozen=True)
class MarketSeal:
    """The seals on a market: several, if its symbols were first researched apart."""

    store: Store
    market: Market
    seals: tuple[Seal, ...]

    @property
    def seal(self) -> Seal:
        """The one that closes first, which is where research stops."""
        return min(self.seals, key=lambda seal: (seal.split.holdout_start, seal.id))

    @property
    def unseen_from(self) -> datetime:
        """Where the bars begin that research has seen under no seal."""
        return max(seal.split.holdout_start for seal in self.seals)

    @property
    def looks(self) -> tuple[Look, ...]:
        return tuple(sorted({k for seal in self.seals for k in seal.looks}, key=lambda k: k.at))

    @property
    def openings(self) -> list[Opening]:
        """Those of the present holdout, oldest first."""
        return sorted((o for seal in self.seals for o in seal.openings), key=lambda o: o.at)

    @cached_property
    def holdout_days(self) -> int:
        first = np.datetime64(session_of(self.unseen_from, self.market.venue), "s")
        return int(np.sum(trading_days(self.market) >= first))

    def opening_for(self, operation_id: str) -> int:
        """The number of the one that it has taken, or else of the next."""
        openings = self.openings
        if own := [opening.number for opening in openings if operation_id in opening.operations]:
            return max(own)
        spent = len({opening.operation_id for opening in openings})
        return 1 + max([spent, *(opening.number for opening in openings)])

    def refreshed(self) -> "MarketSeal":
        return replace(self, seals=tuple(self.store.seals.require(s.id) for s in self.seals))

    def research_market(self) -> Market:
        """The market as every step of research sees it."""
        research = self.market.until(self.seal.split.holdout_start)
        if not research.symbols:
            raise SealError(
                f"All of {self.market.name} lies in the holdout, which was sealed from "
                f"{self.label(self.seal.split.holdout_start)} when these symbols were first "
                "researched.",
                Remedy(
                    "Add their earlier history, or move the seal with ",
                    Command("data reseal"),
                    ". A backtest, a sweep or an evaluation can look with ",
                    Option("include_holdout"),
                    ".",
                ),
            )
        return research

    def trials(self) -> Trials:
        return self.store.trials_under(self._ledgers())

    def trials_from(self, start: datetime) -> Trials:
        """Those that were scored on any bar from `start` on."""
        entries = (e for key in self._ledgers() for e in self.store.ledger.find({"seal": key}))
        return trials_from(start, entries)

    def _ledgers(self) -> list[str]:
        ledgers = {key for seal in self.seals for key in (seal.id, *seal.joined)}
        return sorted(ledgers | {use.id for use in self._unsealed_uses})

    def runs_before_seal(self) -> RunsBeforeSeal | None:
        if not (uses := self._unsealed_uses):
            return None
        looks = sorted((look for use in uses for look in use.looks), key=lambda look: look.at)
        return RunsBeforeSeal(
            trials=self.store.trials_under([use.id for use in uses]).count,
            looks=looks,
            saw_holdout=any(look.through > self.unseen_from for look in looks),
        )

    @cached_property
    def _unsealed_uses(self) -> list[UnsealedUse]:
        return _of_market(self.store.unsealed_uses.find(), self.market)

    def share_ledger(self) -> None:
        """Trials go to one seal's ledger, and must still count when the others are used alone."""
        key = self.seal.id
        for seal in self.seals:
            if key not in (seal.id, *seal.joined):
                self.store.seals.update(
                    seal.id, lambda old: old.but(joined=sorted({key, *old.joined}))
                )

    def record_look(self, command: str) -> None:
        look = Look(at=now(), command=command, through=span(self.market)[1])
        for seal in self.seals:
            self.store.seals.update(seal.id, lambda old: old.but(looks=(*old.looks, look)))

    def open(self, operation_id: str) -> Opening:
        """Take the next opening. An operation that is resumed gets the one that it had."""
        opening = Opening(
            number=self.opening_for(operation_id),
            operation_id=operation_id,
            at=now(),
            through=span(self.market)[1],
        )
        taken = []
        for seal in self.seals:
            stored = self.store.seals.update(seal.id, partial(_opened, opening))
            taken += [o for o in stored.openings if operation_id in o.operations]
        return max(taken, key=lambda o: o.number)

    def continue_opening(self, interrupted: str, operation_id: str) -> None:
        """Let an operation use the opening of one that was interrupted in the very same test."""

        def continued(opening: Opening) -> Opening:
            if opening.operation_id != interrupted or operation_id in opening.operations:
                return opening
            return opening.but(continued_by=(*opening.continued_by, operation_id))

        for seal in self.seals:
            self.store.seals.update(
                seal.id, lambda s: s.but(openings=[*map(continued, s.openings)])
            )

    def label(self, instant: datetime) -> str:
        return moment_label(instant, self.market.venue)


def find_seal(store: Store, market: Market) -> MarketSeal | None:
    seals = tuple(_of_market(store.seals.find(), market))
    return MarketSeal(store, market, seals) if seals else None


def record_unsealed_use(store: Store, market: Market, command: str) -> str:
    """Note that a command has shown bars that have no seal. Gives the id to count trials under."""
    start, end = span(market)
    key, look = (
        unsealed_use_key(market.symbols, start),
        Look(at=now(), command=command, through=end),
    )
    known = store.unsealed_uses.get(key)
    if known is None:
        probes = probes_of(market, market.symbols)
        store.unsealed_uses.create(
            UnsealedUse(id=key, symbols=market.symbols, start=start, end=end, probes=probes)
        )
    if known is None or known.with_look(look) != known:
        store.unsealed_uses.update(key, lambda use: use.with_look(look))
    return key


def plan_seal(
    store: Store, market: Market, validation_start: date | None, holdout_start: date | None
) -> MarketSeal:
    """The seal that the market has, or else the one that it would get. Nothing is stored."""
    holdout = day_start(holdout_start, market.venue) if holdout_start else None
    sealed = find_seal(store, market)
    if sealed is None:
        _refuse_far_future(market, holdout)
        split, (start, end) = split_time(market, validation_start, holdout), span(market)
        key = market_seal_key(market.symbols, start, end)
        seal = Seal(id=key, symbols=(), start=start, end=end, probes=(), split=split)
        return MarketSeal(store, market, (seal,))
    split = sealed.seal.split
    validation = day_start(validation_start, market.venue) if validation_start else None
    if validation in (None, split.validation_start) and holdout in (None, split.holdout_start):
        return sealed
    raise SealError(
        f"These symbols are already split: validation from {sealed.label(split.validation_start)}, "
        f"holdout from {sealed.label(split.holdout_start)}.",
        Remedy("Leave the dates out, or use ", Command("data reseal"), "."),
    )


def store_seal(planned: MarketSeal) -> MarketSeal:
    """Store a planned seal, or bring the market's new symbols and dates under the one it has."""
    store, market = planned.store, planned.market
    if (sealed := find_seal(store, market)) is None:
        store.seals.create(planned.seal)
        sealed = planned.refreshed()
    if (sealed.seal.id, sealed.seal.split) != (planned.seal.id, planned.seal.split):
        raise SealError(
            f"Another run has sealed these symbols from {sealed.label(sealed.unseen_from)} while "
            "this one was starting. Start this one again."
        )
    sealed.share_ledger()
    return _extend(sealed)


def reseal(
    store: Store, market: Market, validation_start: date | None, holdout_start: date | None
) -> MarketSeal:
    """Retire what has been seen into the research data, and seal only what has not."""
    if (sealed := find_seal(store, market)) is None:
        return store_seal(plan_seal(store, market, validation_start, holdout_start))
    sights: list[Look | Opening] = [*sealed.openings, *sealed.looks]
    seen = max([sealed.unseen_from, *(sight.through for sight in sights)])
    if holdout_start is None:
        holdout = max(seen, split_time(market).holdout_start)
    elif (holdout := day_start(holdout_start, market.venue)) < seen:
        raise SealError(
            f"Bars before {sealed.label(seen)} have been seen, so the new holdout cannot start "
            f"on {holdout_start}. Give a later date, or none."
        )
    else:
        _refuse_far_future(market, holdout)
    renew = partial(_renewed, split_time(market, validation_start, holdout))
    seals = tuple(store.seals.update(seal.id, renew) for seal in sealed.seals)
    return _extend(replace(sealed, seals=seals))


def _of_market(records: list[R], market: Market) -> list[R]:
    """Those that share dates with the market, and a symbol by its name or by its moves."""
    if not records:
        return []
    (start, end), symbols = span(market), set(market.symbols)
    return [
        record
        for record in records
        if record.start < end and start < record.end
        if symbols.intersection(record.symbols) or recognises(record.probes, market)
    ]


def _refuse_far_future(market: Market, holdout: datetime | None) -> None:
    """A seal never moves back, so a mistyped year would give the holdout away for good."""
    end = span(market)[1]
    if holdout and holdout > end + _NEXT_SESSION:
        raise SealError(
            f"A holdout from {moment_label(holdout, market.venue)} would seal nothing: "
            f"{market.name} ends before {moment_label(end, market.venue)}. Give an earlier date."
        )


def _extend(sealed: MarketSeal) -> MarketSeal:
    """Add new symbols and dates to the seal that governs them."""
    seal, market = sealed.seal, sealed.market
    start, end = span(market)
    new = set(market.symbols).difference(*(other.symbols for other in sealed.seals))
    if not new and seal.start <= start and end <= seal.end:
        return sealed
    probes = probes_of(sealed.research_market(), new)
    extended = sealed.store.seals.update(
        seal.id,
        lambda old: old.but(
            symbols=tuple(sorted(new.union(old.symbols))),
            start=min(old.start, start),
            end=max(old.end, end),
            probes=tuple(dict.fromkeys([*old.probes, *probes])),
        ),
    )
    seals = tuple(extended if other is seal else other for other in sealed.seals)
    return MarketSeal(sealed.store, market, seals)


def _opened(opening: Opening, seal: Seal) -> Seal:
    if any(opening.operation_id in other.operations for other in seal.openings):
        return seal
    number = max([opening.number, *(other.number + 1 for other in seal.openings)])
    return seal.but(openings=(*seal.openings, opening.but(number=number)))


def _renewed(split: Split, seal: Seal) -> Seal:
    sights: list[Look | Opening] = [*seal.openings, *seal.looks]
    if any(sight.through > split.holdout_start for sight in sights):
        raise SealError("The holdout was opened while it was being resealed. Reseal again.")
    return seal.but(split=split, openings=(), looks=(), retired=(*seal.retired, *seal.openings))
