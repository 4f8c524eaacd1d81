"""The search designer: it tries every family of ideas, and varies whatever did well.

A design depends on the seed, the brief and the trace alone.
"""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from alphasieve.schemas.design import Design, Idea, Proposal
from alphasieve.schemas.experiment import Experiment
from alphasieve.schemas.memory import Trace
from alphasieve.tools.search.initial_designs import initial_designs
from alphasieve.tools.search.recipe import Recipe, recipe_key
from alphasieve.tools.search.render import render_claim, render_strategy
from alphasieve.tools.search.space import SearchSpace, family, fits
from alphasieve.tools.search.variations import VARIATIONS, Parent

# Scores are t statistics: luck alone often reaches the first of these, and seldom the second.
_WORTH_BREEDING = 2.0
_STRONG = 4.0
_RULES_BEFORE_MODELS = 16  # a model costs as much as dozens of rules
_FAMILY_PRIOR = (1.0, 1.0)
_MODEL_PRIOR = (1.0, 4.0)
_MATES = 5


@dataclass(frozen=True)
class _Candidate:
    recipe: Recipe
    hypothesis: str
    rationale: str
    parent_id: str | None = None


def search_proposals(trace: Trace, space: SearchSpace, seed: int) -> Iterator[Proposal]:
    search = _Search(trace, space, seed)
    for proposal in search.proposals():
        if fits(proposal.recipe, space) and search.is_new(proposal.recipe):
            idea = Idea(
                family=family(proposal.recipe),
                hypothesis=proposal.hypothesis,
                rationale=proposal.rationale,
                words_used=space.brief.words,
                recipe=proposal.recipe.model_dump(mode="json"),
            )
            yield Proposal(render_strategy(proposal.recipe, space), idea, proposal.parent_id)


def next_questions(design: Design, chosen: dict[str, int | float], space: SearchSpace) -> list[str]:
    """The hypotheses that the search would test on a design of its own."""
    if design.idea.recipe is None:
        return []
    parent = Parent(Recipe.model_validate(design.idea.recipe), chosen, space)
    return [v.claim.format(design.strategy.name) for v in VARIATIONS if any(v.make(parent))]


class _Search:
    def __init__(self, trace: Trace, space: SearchSpace, seed: int) -> None:
        self._trace, self._space = trace, space
        self._turn = len(trace.history) + len(trace.pending)
        self._random = random.Random(f"{seed} {self._turn} {trace.trials.count}")  # noqa: S311
        self._initial = initial_designs(space)
        scenario = trace.scenario.key
        same = [e for e in trace.history if e.context.scenario == scenario]
        ideas = [e.idea for e in same] + [design.idea for design in trace.pending]
        # Under another brief, such as one with a stop, the same recipe is another strategy.
        own = (idea.recipe for idea in ideas if idea.words_used == space.brief.words)
        self._tried = {recipe_key(recipe) for recipe in own if recipe}
        self._asked = Counter(idea.hypothesis for idea in ideas)
        self._children = Counter(e.parent_id for e in trace.history)
        self._children.update(design.parent_id for design in trace.pending)
        # Breeding from an answer to another brief would ignore this one.
        self._earlier = [
            experiment
            for experiment in same
            if experiment.idea.recipe and experiment.idea.words_used == space.brief.words
        ]
        # Grids overlap, and those that led to the same point are one strategy.
        distinct: dict[tuple[float, str], Experiment] = {}
        for experiment in self._earlier:
            distinct.setdefault((-_score(experiment), experiment.strategy_name), experiment)
        self._earlier = [distinct[key] for key in sorted(distinct)]

    def is_new(self, recipe: Recipe) -> bool:
        return recipe_key(recipe) not in self._tried

    def proposals(self) -> Iterator[_Candidate]:
        """Yield every design that the search can think of, the most promising first."""
        best = _score(self._earlier[0]) if self._earlier else -math.inf
        every = 2 if best >= _STRONG else 4
        if best >= _WORTH_BREEDING and self._turn % every == 0:
            yield from self._breed([e for e in self._earlier if _score(e) >= _WORTH_BREEDING])
        families = self._draw_families()
        for name in families:
            for recipe in self._initial:
                if family(recipe) == name:
                    yield _Candidate(
                        recipe, render_claim(recipe), f"A first look at a {name} idea."
                    )
        for name in families:
            yield from self._breed([e for e in self._earlier if e.idea.family == name])

    def _draw_families(self) -> list[str]:
        """Thompson sampling: a family comes first as often as it may be the best."""
        rewards = defaultdict(list)
        for experiment in self._earlier:
            rewards[experiment.idea.family].append(min(1.0, max(0.0, _score(experiment) / _STRONG)))
        draws = {}
        for name in dict.fromkeys([*map(family, self._initial), *rewards]):
            wins, losses = _MODEL_PRIOR if name == "model" else _FAMILY_PRIOR
            won = sum(rewards[name])
            draws[name] = self._random.betavariate(wins + won, losses + len(rewards[name]) - won)
        if "model" in draws and self._turn < _RULES_BEFORE_MODELS:
            draws["model"] = -1.0
        return sorted(draws, key=draws.__getitem__, reverse=True)

    def _breed(self, experiments: Sequence[Experiment]) -> Iterator[_Candidate]:
        """The higher its score and the fewer its children, the likelier a parent comes first.

        A question that has often been put to a strategy gives way to the others.
        """
        experiments = [e for e in experiments if not e.failed_check]
        best = [e for e in self._earlier[:_MATES] if not e.failed_check]
        mates = [(_recipe(e), e.training_result.parameters) for e in best]
        merits = [3 * _score(e) - math.log1p(self._children[e.id]) for e in experiments]
        untested = {h.statement for h in self._trace.hypotheses if h.status == "untested"}
        for position in self._order(merits):
            experiment = experiments[position]
            chosen = experiment.training_result.parameters
            parent = Parent(_recipe(experiment), chosen, self._space, mates)
            claims = [variation.claim.format(experiment.strategy_name) for variation in VARIATIONS]
            appeal = [
                math.log(variation.weight / (1 + variation.wears_out * self._asked[claim]))
                + (claim in untested)
                for variation, claim in zip(VARIATIONS, claims, strict=True)
            ]
            for choice in self._order(appeal):
                rationale = f"A variation on {experiment.strategy_name}."
                for recipe in VARIATIONS[choice].make(parent):
                    yield _Candidate(recipe, claims[choice], rationale, experiment.id)

    def _order(self, log_weights: Sequence[float]) -> list[int]:
        """A weighted shuffle, by the Gumbel trick."""
        keys = [weight - math.log(self._random.expovariate(1)) for weight in log_weights]
        return sorted(range(len(keys)), key=keys.__getitem__, reverse=True)


def _score(experiment: Experiment) -> float:
    """Rate a parent. An alpha that validation lost counts less, and a mirage not at all."""
    if experiment.status != "completed" or experiment.score is None or experiment.failed_check:
        return -100.0
    lasted = experiment.validation_edge and experiment.validation_edge.alpha > 0
    return experiment.score if lasted else experiment.score - 1


def _recipe(experiment: Experiment) -> Recipe:
    return Recipe.model_validate(experiment.idea.recipe)
