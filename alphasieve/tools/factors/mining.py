"""Growing a pool of factors, one generation at a time.

A generation depends on the seed and the pool alone. So a run that is resumed, or spread over any
number of threads or machines, finds the same factors.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from alphasieve.schemas.errors import FormulaError
from alphasieve.schemas.factors import Factor, Outcome, Pool
from alphasieve.schemas.keys import mined_name
from alphasieve.schemas.seal import Trials
from alphasieve.tools.arrays import Floats
from alphasieve.tools.evidence.trials import BLOCKS, independent_trials
from alphasieve.tools.factors.breeding import Breeder
from alphasieve.tools.factors.grids import GRIDS
from alphasieve.tools.factors.library import Vocabulary
from alphasieve.tools.factors.screen import Score
from alphasieve.tools.factors.units import UnitError
from alphasieve.tools.formulas import Call, Term, unparse

Scorer = Callable[[Sequence[str], tuple[str, ...]], list[Score]]
"""Scores formulas against the formulas of a pool, wherever it likes, and keeps their order."""

GENERATION = 256
"""The formulas that one generation scores, its parents among them."""
MOST_MINED = 60
MOST_PROPOSED_CALLS = 25

_PARENTS = 48
_JUDGED = 4  # of a generation, on the days that were held back
_LEAST_KNOWN_COVERAGE = 0.15
_LEAST_COVERAGE = 0.3
_MOST_LIKENESS = 0.9
_SAME_IDEA = 0.7  # the correlation of two candidates' profits
_REMEMBERED_OUTCOMES = 40

# All in standard errors of the gain.
_LEAST_FITNESS = 2.5
_LEAST_PROPOSED_FITNESS = 1.0  # one of a few, each with a reason, has had little help from luck
_LEAST_HELD_BACK_GAIN = 2.0
_LEAST_PROPOSED_HELD_BACK_GAIN = 1.0
_FOR_EACH_CALL = 0.06
_FOR_TURNOVER = 1.2
_FOR_LIKENESS = 0.5


@dataclass(frozen=True)
class Miner:
    vocabulary: Vocabulary
    score: Scorer
    seed: int

    def first_pool(self, stored: Sequence[Factor] = ()) -> tuple[Pool, Trials]:
        """The known factors that the data can give, and those that earlier campaigns mined."""
        scores: list[Score] = []

        def usable(candidates: list[Factor]) -> list[Factor]:
            own = self.score([factor.formula for factor in candidates], ())
            scores.extend(own)
            return [
                factor.but(ic=score.sign * score.ic, gain=abs(score.gain), turnover=score.turnover)
                for factor, score in zip(candidates, own, strict=True)
                if score.coverage >= _LEAST_KNOWN_COVERAGE
            ]

        pool = Pool(
            known=usable(self.vocabulary.known_factors()),
            grids={name: usable(self.vocabulary.grid(name)) for name in GRIDS},
            mined=[factor for factor in stored if not self.refusal(factor.formula)][:MOST_MINED],
        )
        return pool, _trials(scores)

    def next_generation(self, pool: Pool) -> tuple[Pool, Trials]:
        """Breed, score, and admit the fittest if the days that were held back agree."""
        candidates = list(pool.parents)
        if pool.generation == 0:
            candidates += map(
                unparse, map(self.vocabulary.read, self.vocabulary.first_candidates())
            )
        breeder = Breeder(self.vocabulary, f"{self.seed} {pool.generation} {_formulas(pool)}")
        candidates += breeder.offspring(pool.parents, max(GENERATION - len(candidates), 0))
        scores = self.score(sorted(set(candidates)), _formulas(pool))
        fittest = self._distinct(scores)
        judged = [score for score in fittest[:_JUDGED] if self._fitness(score) >= _LEAST_FITNESS]
        scored_against = pool
        for score in judged:
            if pool is not scored_against:
                [score] = self.score([score.formula], _formulas(pool))
            if not self._objection(score, _LEAST_FITNESS, _LEAST_HELD_BACK_GAIN):
                pool = self._with(pool, score, "miner", None)
        # Children of one that was judged would only put the same question to the same days.
        parents = [score.formula for score in fittest[len(judged) :]]
        return pool.but(parents=parents, generation=pool.generation + 1), _trials(scores)

    def consider(
        self, pool: Pool, proposals: Sequence[tuple[str, str]], source: str
    ) -> tuple[Pool, Trials]:
        """Admit those of some formulas, each with its hypothesis, that add to the pool."""
        scores, outcomes = [], []
        for formula, hypothesis in proposals:
            if refusal := self.refusal(formula):
                result = f"Not scored: {refusal}"
            else:
                text = unparse(self.vocabulary.read(formula))
                scores += self.score([text], _formulas(pool))
                objection = self._objection(
                    scores[-1], _LEAST_PROPOSED_FITNESS, _LEAST_PROPOSED_HELD_BACK_GAIN
                )
                result = _feedback(scores[-1], objection)
                if objection:
                    pool = pool.but(parents=tuple(dict.fromkeys([*pool.parents, text])))
                else:
                    pool = self._with(pool, scores[-1], source, hypothesis)
            outcomes.append(Outcome(formula=formula, hypothesis=hypothesis, result=result))
        remembered = [*pool.outcomes, *outcomes][-_REMEMBERED_OUTCOMES:]
        return pool.but(outcomes=remembered), Trials(count=len(scores), independent=len(scores))

    def refusal(self, formula: str) -> str | None:
        """Why a formula cannot be a factor, if it cannot."""
        try:
            term = self.vocabulary.read(formula)
            if _calls(term) > MOST_PROPOSED_CALLS:
                return f"it has {_calls(term)} operations, and the limit is {MOST_PROPOSED_CALLS}."
            if _fetches(term):
                return "it reads other timeframes or named symbols."
            self.vocabulary.check(term)
        except FormulaError as error:
            return str(error)
        except UnitError as error:
            return f"{error}."
        return None

    def _fitness(self, score: Score) -> float:
        if score.coverage < _LEAST_COVERAGE or score.likeness > _MOST_LIKENESS:
            return -np.inf
        size = _calls(self.vocabulary.read(score.formula))
        charges = _FOR_TURNOVER * score.turnover + _FOR_LIKENESS * score.likeness
        return score.bred_gain - _FOR_EACH_CALL * size - charges

    def _distinct(self, scores: Sequence[Score]) -> list[Score]:
        """The fittest of each idea, the fittest first, so that no one idea takes over."""
        fitness = {score.formula: self._fitness(score) for score in scores}
        kept: list[Score] = []
        directions: list[Floats] = []
        for score in sorted(scores, key=lambda score: (-fitness[score.formula], score.formula)):
            if len(kept) == _PARENTS or not score.bred_gain or fitness[score.formula] == -np.inf:
                continue
            direction = score.profits / np.linalg.norm(score.profits)
            if all(abs(direction @ other) < _SAME_IDEA for other in directions):
                kept.append(score)
                directions.append(direction)
        return kept

    def _objection(self, score: Score, least_fitness: float, least_held_back: float) -> str | None:
        if score.coverage < _LEAST_COVERAGE:
            return f"it tells the symbols apart on only {score.coverage:.0%} of the bars"
        if score.likeness > _MOST_LIKENESS:
            return "the pool already has it"
        if self._fitness(score) < least_fitness:
            return "it adds too little for its size, turnover and likeness"
        if score.held_back_gain < least_held_back:
            return "its gain did not last on the days that were held back"
        return None

    def _with(self, pool: Pool, score: Score, source: str, hypothesis: str | None) -> Pool:
        term = self.vocabulary.read(score.formula)
        if score.sign < 0:
            is_negated = isinstance(term, Call) and term.function == "neg"
            term = (
                term.arguments[0] if isinstance(term, Call) and is_negated else Call("neg", (term,))
            )
        factor = Factor(
            name=mined_name(unparse(term)),
            formula=unparse(term),
            source=source,
            hypothesis=hypothesis,
            ic=score.ic,
            gain=score.gain,
            held_back_gain=score.held_back_gain,
            turnover=score.turnover,
        )
        mined = list(pool.mined)
        if len(mined) >= MOST_MINED:
            mined.remove(min(mined, key=lambda other: other.gain or 0))
        return pool.but(mined=[*mined, factor], is_growing=True)


def _formulas(pool: Pool) -> tuple[str, ...]:
    return tuple(factor.formula for factor in (*pool.known, *pool.mined))


def _calls(term: Term) -> int:
    return term.size if isinstance(term, Call) else 0


def _fetches(term: Term) -> bool:
    return isinstance(term, Call) and (
        term.function in ("timeframe", "symbol", "is_symbol") or any(map(_fetches, term.arguments))
    )


def _feedback(score: Score, objection: str | None) -> str:
    fate = f"Left out: {objection}." if objection else "Admitted."
    turned = " It worked with the opposite sign." if score.sign < 0 else ""
    return (
        f"{fate}{turned} Its IC is {score.ic:.3f}. What it adds has a t statistic of "
        f"{score.gain:.1f}, and of {score.held_back_gain:.1f} on the days held back. The pool "
        f"explains {score.likeness:.0%} of it, and its turnover is {score.turnover:.2f}."
    )


def _trials(scores: Sequence[Score]) -> Trials:
    """Each formula is tried with both signs."""
    profits = np.array([score.profits for score in scores])
    starts = np.unique(np.arange(BLOCKS) * profits.shape[1] // BLOCKS)
    blocks = np.add.reduceat(profits, starts, axis=1)
    independent = independent_trials(np.vstack([blocks, -blocks]))
    return Trials(count=len(scores), independent=round(min(independent, len(scores)), 2))
