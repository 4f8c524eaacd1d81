"""Checking a model's design against the data, the brief and what has been run."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_args

from alphasieve.agents.designer import require_whole, reserve
from alphasieve.agents.llm.fidelity import Fidelity
from alphasieve.agents.step import StepContext
from alphasieve.prompts.recall import Recollection
from alphasieve.schemas.brief import BriefReading
from alphasieve.schemas.design import Design
from alphasieve.schemas.errors import DeclinedError
from alphasieve.schemas.llm import Account, Family
from alphasieve.schemas.memory import Trace
from alphasieve.schemas.validation import Correction
from alphasieve.tools.formulas import Call, Scope, Term, bind, fields_in, parse, walk, warm_up
from alphasieve.tools.replies.reading import LONGEST_PROSE, UnusableReplyError, idea_of, read_draft
from alphasieve.tools.scenarios.trading import TradingEngine
from alphasieve.tools.strategy import CompiledStrategy, compile_strategy
from alphasieve.tools.strategy.axes import axes_of
from alphasieve.tools.strategy.validator import FieldValidator
from alphasieve.tools.text import listing, shortened

MOST_POINTS = 2_000
LISTED_SYMBOLS = 30
"""A brief that leaves more than these, by ruling a few out, need not be copied into a design."""


@dataclass(frozen=True)
class DesignReview:
    context: StepContext
    engine: TradingEngine
    trace: Trace
    memory: Recollection
    fields: frozenset[str]
    """Those that the design may read."""
    ended: frozenset[str]
    """The fields that have no value in the validation window."""
    source: str

    def design(self, reply: dict[str, Any]) -> tuple[Design, tuple[Correction, ...]]:
        given = {key: reply[key] for key in Account.model_fields if reply.get(key)}
        account = Account.model_validate(given)
        if account.declined and (brief := self.context.request.whole_brief):
            reason = shortened(account.declined, LONGEST_PROSE)
            raise DeclinedError(
                f"{self.source} declined to design this: {reason}",
                reading=BriefReading(ignored=(brief,)),
            )
        reasoning, draft = read_draft(
            {k: v for k, v in reply.items() if k not in Account.model_fields}
        )
        if len(self.engine.space.brief.symbols) > LISTED_SYMBOLS:
            draft.setdefault("symbols", list(self.engine.space.brief.symbols))
        draft, result = self._validator.correct(self._with_recalled_features(draft))
        if result.errors:
            # The dataset's name may be a path, which is no business of a provider's.
            named = f": {self.engine.research.name} "
            raise UnusableReplyError(*(str(e).replace(named, ": The data ") for e in result.errors))
        strategy = compile_strategy(draft, self.engine.research)
        is_first = self.context.cycle == 1
        fidelity = Fidelity(self.engine, strategy, is_first)
        if problems := [*fidelity.faults(account), *self._against_data(strategy)]:
            raise UnusableReplyError(*problems)
        reading = fidelity.reading(account)
        if self.context.request.strict:
            require_whole(reading)
        is_stated = is_first and self.engine.stated  # that runs as asked, however often
        if not is_stated and not reserve(self.context, self.trace, strategy.fingerprint):
            raise UnusableReplyError(
                "A strategy that means the same has already been run. New names are not enough: "
                "change its rules."
            )
        config = strategy.config
        claim = reasoning.hypothesis or config.description or f"{config.name} has an edge."
        family = str(config.type) if config.type in get_args(Family) else "other"
        design = Design(
            source=self.source,
            strategy=config,
            meaning=strategy.fingerprint,
            idea=idea_of(family, self.memory.hypotheses.get(claim, claim), reasoning),
            brief_reading=reading,
            parent_id=self.memory.labels.get((reasoning.parent or "").upper()),
        )
        return design, result.corrections

    @cached_property
    def _validator(self) -> FieldValidator:
        return FieldValidator(self.engine.research)

    def _with_recalled_features(self, draft: dict[str, Any]) -> dict[str, Any]:
        """Define the features on offer that it uses. A name of its own always wins."""
        own = draft.get("features", {})
        if not self.memory.features or not isinstance(own, dict):
            return draft
        errors = self._validator.validate(draft).errors
        unknown = {error.name for error in errors if error.kind == "unknown_field"}
        used = {name: text for name, text in self.memory.features.items() if name in unknown}
        return {**draft, "features": used | own}

    def _against_data(self, strategy: CompiledStrategy) -> Iterator[str]:
        terms = list(strategy.terms)
        manifest = self._validator.manifest
        scope = Scope(manifest.names(), groups=manifest.group_names())
        recalled = (parse(formula, scope) for formula in self.memory.features.values())
        offered = self.fields.union(*map(fields_in, recalled))
        if others := sorted(frozenset().union(*map(fields_in, terms)) - offered):
            yield f"The design reads {listing(others)}. Use only the fields that are listed."
        for name in sorted(frozenset().union(*map(fields_in, terms)) & self.ended):
            yield f"{name} has no values in the validation window, so nothing could be judged."
        calls = {part.function for term in terms for part in walk(term) if isinstance(part, Call)}
        if self.context.request.blind and "year" in calls:
            yield "Dates are hidden, so `year()` cannot be used. Remove it."
        points = math.prod(axis.size for axis in axes_of(strategy.config.parameters).values())
        if points > MOST_POINTS:
            yield (
                f"parameters: the grid has {points:,} points, and the limit is {MOST_POINTS:,}. "
                "Use larger steps, or tune fewer parameters."
            )
        else:
            yield from self._against_history(strategy, terms)

    def _against_history(self, strategy: CompiledStrategy, terms: list[Term]) -> Iterator[str]:
        data, timeframe = self.engine.space.environment, strategy.timeframe
        share = data.training_days / (data.training_days + data.validation_days)
        bars = int(self.engine.space.bars(str(timeframe)) * share)
        largest = {**strategy.defaults, **{name: max(v) for name, v in strategy.axes.items()}}
        if (needed := max(warm_up(bind(term, largest), timeframe) for term in terms)) >= bars:
            yield (
                f"Its windows need {needed:,} {timeframe} bars to fill, and training has about "
                f"{bars:,}. Use shorter windows or a finer timeframe."
            )
