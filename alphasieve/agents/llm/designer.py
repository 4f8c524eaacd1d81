"""The designer that asks a language model: first for the fields, then for the strategy."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, get_args

from google.adk.agents.invocation_context import InvocationContext
from pydantic import InstanceOf

from alphasieve.agents.adk import Events, event
from alphasieve.agents.designer import design_line
from alphasieve.agents.llm.fidelity import checked_wishes
from alphasieve.agents.llm.guard import Question
from alphasieve.agents.llm.review import LISTED_SYMBOLS, MOST_POINTS, DesignReview
from alphasieve.agents.llm.step import LlmStep
from alphasieve.agents.state import DESIGN, TRACE
from alphasieve.agents.step import StepContext
from alphasieve.prompts import Prompt, render
from alphasieve.prompts.anonymize import Disguise
from alphasieve.prompts.recall import recall
from alphasieve.schemas.brief import BriefReading
from alphasieve.schemas.design import Design
from alphasieve.schemas.fields import FieldMetadata
from alphasieve.schemas.llm import DesignReply, Family, FieldChoice
from alphasieve.schemas.memory import Trace
from alphasieve.schemas.validation import Correction
from alphasieve.tools.data.sessions import session_of
from alphasieve.tools.evidence.assessment import LUCK_LEVEL
from alphasieve.tools.evidence.trials import t_needed
from alphasieve.tools.formulas import function_reference
from alphasieve.tools.formulas.market_value import MARKET_VALUE
from alphasieve.tools.replies.reading import LONGEST_PROSE, UnusableReplyError
from alphasieve.tools.scenarios.trading import TradingEngine
from alphasieve.tools.strategy import manifest_of
from alphasieve.tools.strategy.corrections import respell
from alphasieve.tools.strategy.coverage import coverages
from alphasieve.tools.strategy.manifest import DataFieldManifest
from alphasieve.tools.text import listing


class LlmDesigner(LlmStep):
    name: str = "designer"
    engine: InstanceOf[TradingEngine]

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        state = self.context.state(ctx)
        briefing = await asyncio.to_thread(self._briefing, state[TRACE])
        choice = FieldChoice(fields=[])
        if briefing.to_pick:
            picking = self.guarded(briefing.which_fields())
            async for progress in picking.run(ctx):
                yield progress
            choice, respelt = picking.answer
            picked = f"Fields: {listing(choice.fields) or 'prices alone'}."
            yield event(ctx, _after_corrections(respelt, picked))
        writing = self.guarded(briefing.which_strategy(choice, self.model.id))
        async for progress in writing.run(ctx):
            yield progress
        design, corrections = writing.answer
        said = [design_line(design), f"Rationale: {' '.join(design.idea.rationale.split())}"]
        said += filter(None, [(design.brief_reading or BriefReading()).warning])
        line = _after_corrections(corrections, "\n".join(said))
        yield event(ctx, line, state.write(DESIGN, design))

    def _briefing(self, trace: Trace) -> "Briefing":
        return Briefing(self.context, self.engine, trace, self.disguise(self.engine, trace))


def _after_corrections(corrections: Sequence[object], line: str) -> str:
    return "\n".join([*(f"Corrected {correction}" for correction in corrections), line])


class Briefing:
    """The two questions. They hold no id, time or path: the same history gives the same words."""

    def __init__(
        self, context: StepContext, engine: TradingEngine, trace: Trace, disguise: Disguise
    ) -> None:
        self._context, self._engine, self._trace, self._disguise = context, engine, trace, disguise
        # Reading these fails, before any call, if the data cannot give what the brief asks for.
        self._timeframes = engine.space.brief.timeframes and engine.space.timeframes
        self._manifest = manifest_of(engine.research)
        self._coverages = coverages(engine.research)
        self._boundary = session_of(engine.scenario.split.validation_start, engine.research.venue)
        self._prices, self.to_pick = fields_on_offer(
            engine.space.environment.fields, self._manifest
        )
        self._memory = recall(
            trace, context.request.whole_brief, self._manifest, self._disguise.hide
        )

    def which_fields(self) -> Question[tuple[FieldChoice, list[str]]]:
        situation = self._situation([*self._prices, *self.to_pick], "", "Pick the fields.")
        prompt = Prompt(render("field_picker"), situation)
        check = partial(read_choice, self._manifest)
        return Question("field_picker", prompt, FieldChoice, check, self._disguise.hide)

    def which_strategy(
        self, choice: FieldChoice, source: str
    ) -> Question[tuple[Design, tuple[Correction, ...]]]:
        disguise = self._disguise
        picked = {*choice.fields, *self._engine.space.brief.fields}
        fields = [*self._prices, *(f for f in self.to_pick if f.canonical_name in picked)]
        # A reply is read with its real symbols, and so are the hypotheses that it may copy.
        statements = {
            disguise.reveal(shown): text for shown, text in self._memory.hypotheses.items()
        }
        memory = replace(self._memory, hypotheses=statements)
        names = frozenset(field.canonical_name for field in fields)
        ended = frozenset(
            name for name, own in self._coverages.items() if not own.share(self._boundary)
        )
        review = DesignReview(
            self._context, self._engine, self._trace, memory, names, ended, source
        )
        prompt = Prompt(
            self._instruction(), self._situation(fields, choice.idea, "Design one strategy.")
        )
        return Question(
            "designer",
            prompt,
            DesignReply,
            lambda reply: review.design(disguise.reveal(reply)),
            disguise.hide,
        )

    def _instruction(self) -> str:
        rows = function_reference().strip().splitlines()
        functions = [row for row in rows if not (self._context.request.blind and "`year()`" in row)]
        return render(
            "designer",
            functions="\n".join(functions),
            families=get_args(Family),
            most_points=f"{MOST_POINTS:,}",
        )

    def _coverage(self, name: str) -> str:
        """When a field has values. With `blind`, the shares say that without a date."""
        if (own := self._coverages.get(name)) is None:
            return ""
        training, validation = own.share(end=self._boundary), own.share(self._boundary)
        dates = (
            ""
            if self._context.request.blind or not own.dates
            else " from {} to {},".format(*own.dates)
        )
        shares = f"{training:.0%} of training bars and {validation:.0%} of validation bars"
        return f" Known{dates} on {shares}."

    def _wishes(self) -> list[str]:
        ranges = {own.name: f"{own.low} to {own.high}" for own in self._engine.space.brief.ranges}
        wishes = checked_wishes(self._engine, is_first=self._context.cycle == 1)
        return [
            self._disguise.hide(
                f"{key}: {'none' if value is None else ranges.get(str(value), value)}"
            )
            for key, value in wishes.items()
        ]

    def _situation(self, fields: list[FieldMetadata], idea: str, task: str) -> str:
        data, brief, hide = (
            self._engine.space.environment,
            self._engine.space.brief,
            self._disguise.hide,
        )

        def listed(symbols: Sequence[str]) -> str:
            return listing(sorted(map(hide, symbols)), LISTED_SYMBOLS)

        many = len(brief.symbols) > LISTED_SYMBOLS
        return render(
            "situation",
            data=data,
            symbols=listed(brief.symbols if many else data.symbols),
            references=listed(data.references),
            costs=hide(self._engine.scenario.costs.describe()),
            fields=fields,
            coverage=self._coverage,
            trials=self._trace.trials.count,
            luck=f"{t_needed(max(1, self._trace.trials.independent), LUCK_LEVEL):.1f}",
            wishes=self._wishes(),
            unread=[hide(text) for text in brief.reading.ignored],
            groups=self._manifest.groups,
            memory=self._memory,
            brief=hide(self._context.request.whole_brief or ""),
            wanted_timeframes=self._timeframes,
            model_wanted=brief.model,
            wanted_symbols="" if many else listed(brief.symbols),
            idea=hide(idea),
            task=task,
            hide=hide,
        )


def fields_on_offer(
    known: Sequence[str], manifest: DataFieldManifest
) -> tuple[list[FieldMetadata], list[FieldMetadata]]:
    """The fields that any design may read, such as prices, and those that have to be picked."""
    # A market value that is computed from shares is on offer, unless it is only an estimate.
    if (value := manifest.get_field(MARKET_VALUE)) and not value.warning:
        known = (*known, MARKET_VALUE)
    usable = [f for f in manifest.fields if f.category == "price" or f.canonical_name in known]
    prices = [field for field in usable if field.category in ("price", "volume")]
    others = [field for field in usable if field not in prices]
    # Exports often carry one stray column, such as a count of ticks, which is not worth a call.
    if [(field.category, field.frequency) for field in others] == [("other", "bar")]:
        return usable, []
    return prices, others


def read_choice(
    manifest: DataFieldManifest, reply: dict[str, Any]
) -> tuple[FieldChoice, list[str]]:
    """The fields that were picked, by their canonical names, and the corrections made."""
    choice, names = FieldChoice.model_validate(reply), manifest.names()
    fields, corrections, problems = [], [], []
    for name in choice.fields:
        if name in names:
            fields.append(names[name])
        elif respelling := respell(name, names, ()):
            fields.append(names[respelling.corrected])
            corrections.append(f"{name} -> {respelling.corrected} ({respelling.reason})")
        else:
            near = ", ".join(manifest.validate_field(name).suggestions)
            advice = f"The nearest are: {near}." if near else "Pick among those listed."
            problems.append(f"fields: the data has no field {name!r}. {advice}")
    if problems:
        raise UnusableReplyError(*problems)
    return FieldChoice(idea=choice.idea[:LONGEST_PROSE], fields=fields), corrections
