"""The designer that asks a language model: first for the fields, then for the strategy."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import get_args

from google.adk.agents.invocation_context import InvocationContext

from alphasieve.agents.designer import design_line
from alphasieve.agents.events import Events, event
from alphasieve.agents.lab import Lab
from alphasieve.agents.llm.guard import Question
from alphasieve.agents.llm.picking import fields_on_offer, read_choice
from alphasieve.agents.llm.recall import recall
from alphasieve.agents.llm.review import LISTED_SYMBOLS, MOST_POINTS, DesignReview
from alphasieve.agents.llm.sight import sight_for
from alphasieve.agents.llm.step import LlmStep
from alphasieve.agents.state import DESIGN, TRACE
from alphasieve.prompts import Prompt, render
from alphasieve.schemas.design import Design
from alphasieve.schemas.fields import FieldMetadata
from alphasieve.schemas.llm import DesignReply, Family, FieldChoice
from alphasieve.schemas.trace import Trace
from alphasieve.schemas.validation import Correction
from alphasieve.tools.formulas import function_reference
from alphasieve.tools.strategy import manifest_of
from alphasieve.tools.text import listing


class LlmDesigner(LlmStep):
    name: str = "designer"

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        lab, state = self.lab, self.state(ctx)
        briefing = await asyncio.to_thread(Briefing, lab, Trace.of(state[TRACE]))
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
        line = _after_corrections(corrections, design_line(design))
        yield event(ctx, line, state.write(DESIGN, design))


def _after_corrections(corrections: Sequence[object], line: str) -> str:
    return "\n".join([*(f"Corrected {correction}" for correction in corrections), line])


class Briefing:
    """The two questions. They hold no id, time or path: the same history gives the same words."""

    def __init__(self, lab: Lab, trace: Trace) -> None:
        self._lab, self._trace = lab, trace
        # Reading these fails, before any call, if the data cannot give what the brief asks for.
        self._timeframes = lab.ground.brief.timeframes and lab.ground.timeframes
        self._manifest = manifest_of(lab.execution.research)
        self._prices, self.to_pick = fields_on_offer(lab, self._manifest)
        self._sight = sight_for(lab, trace)
        self._memory = recall(trace, lab.request.brief, self._manifest, self._sight.hide)

    def which_fields(self) -> Question[tuple[FieldChoice, list[str]]]:
        situation = self._situation([*self._prices, *self.to_pick], "", "Pick the fields.")
        prompt = Prompt(render("field_picker"), situation)
        check = partial(read_choice, self._manifest)
        return Question("field_picker", prompt, FieldChoice, check, self._sight.hide)

    def which_strategy(
        self, choice: FieldChoice, source: str
    ) -> Question[tuple[Design, tuple[Correction, ...]]]:
        lab, sight = self._lab, self._sight
        picked = {*choice.fields, *lab.ground.brief.fields}
        fields = [*self._prices, *(f for f in self.to_pick if f.canonical_name in picked)]
        # A reply is read with its real symbols, and so are the hypotheses that it may copy.
        statements = {sight.reveal(shown): text for shown, text in self._memory.hypotheses.items()}
        memory = replace(self._memory, hypotheses=statements)
        names = frozenset(field.canonical_name for field in fields)
        review = DesignReview(lab, self._trace, memory, names, source)
        prompt = Prompt(
            self._instruction(), self._situation(fields, choice.idea, "Design one strategy.")
        )
        return Question(
            "designer",
            prompt,
            DesignReply,
            lambda reply: review.design(sight.reveal(reply)),
            sight.hide,
        )

    def _instruction(self) -> str:
        rows = function_reference().strip().splitlines()
        functions = [row for row in rows if not (self._lab.request.blind and "`year()`" in row)]
        return render(
            "designer",
            functions="\n".join(functions),
            families=get_args(Family),
            most_points=f"{MOST_POINTS:,}",
        )

    def _situation(self, fields: list[FieldMetadata], idea: str, task: str) -> str:
        data, wishes, hide = self._lab.ground.environment, self._lab.ground.brief, self._sight.hide

        def listed(symbols: Sequence[str]) -> str:
            return listing(sorted(map(hide, symbols)), LISTED_SYMBOLS)

        many = len(wishes.symbols) > LISTED_SYMBOLS
        return render(
            "situation",
            data=data,
            symbols=listed(wishes.symbols if many else data.symbols),
            references=listed(data.references),
            costs=hide(self._trace.scenario.costs.describe()),
            fields=fields,
            memory=self._memory,
            brief=hide(self._lab.request.brief or ""),
            wanted_timeframes=self._timeframes,
            model_wanted=wishes.model,
            wanted_symbols="" if many else listed(wishes.symbols),
            idea=hide(idea),
            task=task,
            hide=hide,
        )
