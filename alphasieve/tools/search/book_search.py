"""Sharing a campaign's cycles between factors, models, construction and rules.

Each is an arm of a bandit. A design depends on the seed, the pool and the trace alone.
"""

import random
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from alphasieve.schemas.design import Idea, Proposal
from alphasieve.schemas.experiment import Experiment
from alphasieve.schemas.factors import Pool
from alphasieve.schemas.keys import MINED_PREFIX
from alphasieve.schemas.memory import Trace, best_first
from alphasieve.schemas.strategy import StrategyConfig
from alphasieve.tools.formulas import fields_in
from alphasieve.tools.search.books import Book, BookSpace, book_of, describe_book, render_book

Arm = Literal["factors", "combination", "construction", "history", "rules"]

GENERATIONS = 8
"""Of the miner, each time that the arm `factors` is drawn."""

_MOST_STAGES = 3
_MOST_PROPOSING_STAGES = 6  # a language model has new ideas for longer
_MOST_DESIGNS: Mapping[Arm, int] = {"combination": 6, "construction": 10}
_OPENING: tuple[Arm, ...] = ("factors", "combination", "construction", "combination")
_HISTORY_TURN = 9  # late enough to know how to hold a book, and before a campaign may end
_IMPROVEMENT = 0.05  # of the score
_STRONG_BOOK, _STRONG_RULE = 3.0, 6.0  # scores. A rule's is the best of many, on more years.
_LEAST_PROMISE = 0.25
_HALF_LIVES = (0, 1, 3, 6, 15)
_MOST_TREE_VALUES = 100_000_000
_MOST_NETWORK_BARS = 2_000_000
_PRICES_ALONE = "{} needs only prices and volumes."
_A_BAR_LATER = "{} does not need the latest bar."
_CURES = (_PRICES_ALONE, _A_BAR_LATER)  # for a leaked column, and for a bouncing price


class _Change(NamedTuple):
    claim: str
    """The hypothesis, with `{}` for the parent's name."""
    book: Book
    factors: Mapping[str, str]


@dataclass(frozen=True)
class BookSearch:
    space: BookSpace
    trace: Trace
    campaign: str
    seed: int

    def arms(self, pool: Pool | None, proposing: bool = False) -> list[Arm]:
        """The arms that have work left, in the order in which to try them.

        This is Thompson sampling on how often an arm has beaten the best book so far. The draws
        are scaled by how promising books and rules have been.
        """
        if pool is None:
            return ["factors", "combination", "construction", "rules"]
        spent = Counter(self._own_families())
        most = _MOST_PROPOSING_STAGES if proposing else _MOST_STAGES
        is_open: dict[Arm, bool] = {
            "factors": pool.generation < most * GENERATIONS and (proposing or pool.is_growing),
            **{arm: spent[arm] < limit for arm, limit in _MOST_DESIGNS.items()},
            "rules": True,
        }
        draws, turn = self._draws(), spent.total()
        if turn < len(_OPENING):
            draws[_OPENING[turn]] = 2.0
        drawn = sorted((arm for arm in draws if is_open[arm]), key=lambda arm: -draws[arm])
        is_due = turn >= _HISTORY_TURN and not spent["history"] and self._needs_more_years()
        return ["history", *drawn] if is_due else drawn

    def proposals(self, arm: Arm, pool: Pool) -> Iterator[Proposal]:
        """An arm's books, the most wanted first. Each is one change to the best book so far."""
        parent = next(iter(self._books), None)
        found = book_of(parent.strategy) if parent else None
        if found is None:
            # The first book may have been rejected, or another campaign may be running it.
            found = self._first_book(), self.space.factors_of(pool)
            if arm == "factors":
                yield self._proposal(arm, _Change(describe_book(*found, self.space), *found), None)
        changes = {
            "factors": self._with_pool,
            "combination": self._combinations,
            "construction": self._constructions,
            "history": self._over_all_years,
        }[arm](*found, pool)
        # A question that has been put to an earlier parent waits until the others have had a turn.
        asked = Counter(idea.rationale for idea in self._ideas())

        def place(change: _Change) -> tuple[int, bool]:
            is_cure = parent is not None and parent.failed_check and change.claim in _CURES
            return asked[_rationale(change)], not is_cure

        for change in sorted(changes, key=place):
            if (change.book, change.factors) != found and change.factors:
                yield self._proposal(arm, change, parent)

    def _first_book(self) -> Book:
        if self.space.pooled:
            return Book(label="scaled_return", horizon=20, neutral="none", half_life=1)
        # Long only, calm symbols would be overweighted for good, which is a bet of its own.
        return Book(risk_scaled=not self.space.long_only)

    def _with_pool(self, book: Book, _: Mapping[str, str], pool: Pool) -> Iterator[_Change]:
        factors = self.space.factors_of(pool, book.grid)
        yield _Change("The newest mined factors add to {}.", book, factors)

    def _needs_more_years(self) -> bool:
        """Whether the best book has an alpha, but too little for validation alone to show it."""
        edge = self._books[0].validation_edge if self._books else None
        return edge is not None and 0 < edge.t_statistic < _STRONG_BOOK

    def _over_all_years(self, book: Book, _: Mapping[str, str], pool: Pool) -> Iterator[_Change]:
        factors = self.space.factors_of(pool.but(mined=()), "statistics")
        if len(factors) < self.space.most_inputs:  # or else their returns have chosen among them
            claim = "Without mined factors, {} has worked in the earlier years too."
            unmined = book.but(kinds=("ridge",), grid="statistics", mined=False)
            yield _Change(claim, unmined, factors)

    def _combinations(
        self, book: Book, factors: Mapping[str, str], pool: Pool
    ) -> Iterator[_Change]:
        space = self.space
        label = book.label if space.pooled else "rank"  # trees chase a return's outliers
        short = space.factors_of(pool, "alpha158")
        if pool.grids.get("alpha158") and space.bars * len(short) <= _MOST_TREE_VALUES:
            claim = "Trees find in the shape of the latest bars what {} cannot."
            yield _Change(claim, book.but(kinds=("trees",), label=label, grid="alpha158"), short)
        if pool.grids.get("statistics") and "trees" not in book.kinds:
            claim = "The edge of {} is spread over many weak factors."
            yield _Change(claim, book.but(grid="statistics"), space.factors_of(pool, "statistics"))
        if space.bars * len(factors) <= _MOST_TREE_VALUES:
            claim = "Ridge and trees together do better than {}."
            yield _Change(claim, book.but(kinds=("ridge", "trees"), label=label), factors)
        known = {name: text for name, text in factors.items() if not name.startswith(MINED_PREFIX)}
        yield _Change("{} does as well without its mined factors.", book, known)
        longer = book.but(horizon=min(4 * book.horizon, 60 if space.pooled else 20))
        yield _Change("The factors of {} foresee further than it looks.", longer, factors)
        if not space.pooled:
            other = book.but(label="rank" if book.label == "zscore" else "zscore")
            yield _Change("{} learns more from another label.", other, factors)
        own, read = set(space.vocabulary.own_fields), space.vocabulary.read
        plain = {name: text for name, text in factors.items() if not own & fields_in(read(text))}
        yield _Change(_PRICES_ALONE, book, plain)
        shorter = book.but(horizon=max(book.horizon // 4, 1), half_life=0)
        yield _Change("The edge of {} is over in a day or so.", shorter, factors)
        if space.bars <= _MOST_NETWORK_BARS and book.kinds == ("ridge", "trees"):
            claim = "A network adds to the models of {}."
            yield _Change(claim, book.but(kinds=(*book.kinds, "mlp")), factors)

    def _constructions(self, book: Book, factors: Mapping[str, str], _: Pool) -> Iterator[_Change]:
        slower = [life for life in _HALF_LIVES if life > book.half_life][:1]
        faster = [life for life in _HALF_LIVES if life < book.half_life][-1:]
        changes: list[tuple[str, dict[str, object]]] = []
        changes += [("{} keeps more if it trades more slowly.", {"half_life": x}) for x in slower]
        changes += [("{} earns more if it trades sooner.", {"half_life": x}) for x in faster]
        if self.space.long_only and not self.space.pooled:
            changes += [("{} is steadier with a smaller tilt.", {"tilt": 1.0, "picks": False})]
        # A bet on size or on a group can pay for all of validation, and is still only one bet.
        if not (self.space.pooled or self.space.has_styles):
            changes += [("Hedging takes away some of the edge of {}.", {"neutral": "none"})]
        if not self.space.pooled:
            changes += [
                ("{} is better sized the other way.", {"risk_scaled": not book.risk_scaled}),
                ("The edge of {} lies in its best few symbols.", {"picks": True}),
            ]
        changes += [(_A_BAR_LATER, {"delay": 1})]
        return (_Change(claim, book.but(**choices), factors) for claim, choices in changes)

    def _proposal(self, arm: Arm, change: _Change, parent: Experiment | None) -> Proposal:
        idea = Idea(
            family=arm,
            hypothesis=change.claim.format(parent.strategy_name if parent else "the first book"),
            rationale=_rationale(change)
            if "{}" in change.claim
            else "A first book of the whole pool.",
        )
        strategy = render_book(change.book, change.factors, self.space)
        return Proposal(strategy, idea, parent.id if parent else None)

    def _draws(self) -> dict[Arm, float]:
        wins, tries, best = Counter[str](), Counter[str](), float("-inf")
        rules = [0.0]
        for experiment in (e for e in self.trace.in_this_scenario() if e.idea.family != "history"):
            is_sound = experiment.status == "completed" and not experiment.failed_check
            score = experiment.score if is_sound else None
            arm = experiment.idea.family if _is_book(experiment.strategy) else "rules"
            tries[arm] += 1
            if score is not None and arm == "rules":
                wins[arm] += score >= _STRONG_RULE / 2
                rules.append(score)
            elif score is not None:
                wins[arm] += score > best + _IMPROVEMENT
                best = max(best, score)
        turn = len(self.trace.history) + len(self.trace.pending)
        draw = random.Random(f"arms {self.seed} {turn}").betavariate  # noqa: S311
        promise = {"rules": max(rules) / _STRONG_RULE}
        arms: tuple[Arm, ...] = ("factors", "combination", "construction", "rules")
        return {
            arm: draw(1 + wins[arm], 1 + tries[arm] - wins[arm])
            * min(max(promise.get(arm, best / _STRONG_BOOK), _LEAST_PROMISE), 1)
            for arm in arms
        }

    @property
    def _books(self) -> list[Experiment]:
        """The mined ones that this brief could have led to, the best first and any mirage last."""
        ranked = best_first(self.trace.in_this_scenario())
        return [
            experiment
            for experiment in sorted(ranked, key=lambda experiment: bool(experiment.failed_check))
            if experiment.strategy.is_mined
            and (found := book_of(experiment.strategy))
            and render_book(*found, self.space) == experiment.strategy
        ]

    def _ideas(self) -> list[Idea]:
        return [e.idea for e in self.trace.in_this_scenario()] + [
            d.idea for d in self.trace.pending
        ]

    def _own_families(self) -> list[str]:
        own = [e for e in self.trace.history if e.operation_id == self.campaign]
        return [e.idea.family for e in own] + [design.idea.family for design in self.trace.pending]


def _is_book(strategy: StrategyConfig) -> bool:
    return book_of(strategy) is not None


def _rationale(change: _Change) -> str:
    return f"It asks of the best book so far: {change.claim.format('this book')}"
