"""The designer that asks a language model, for research on a table."""

import asyncio
from typing import Any

from google.adk.agents.invocation_context import InvocationContext
from pydantic import InstanceOf

from alphasieve.agents.adk import Events, event
from alphasieve.agents.designer import design_line, reserve
from alphasieve.agents.llm.guard import Question
from alphasieve.agents.llm.step import LlmStep
from alphasieve.agents.state import DESIGN, TRACE
from alphasieve.prompts import Prompt, render
from alphasieve.prompts.recall import plan_outline
from alphasieve.schemas.design import Design
from alphasieve.schemas.errors import StrategyError
from alphasieve.schemas.experiment import TableExperiment
from alphasieve.schemas.memory import Trace, best_first
from alphasieve.tools.replies.reading import UnusableReplyError, idea_of, read_draft
from alphasieve.tools.scenarios.engine import TableEngine

_MOST_OF_A_KIND = 5


class TableDesigner(LlmStep):
    name: str = "designer"
    engine: InstanceOf[TableEngine[Any]]

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        state = self.context.state(ctx)
        step = self.guarded(await asyncio.to_thread(self._question, state[TRACE]))
        async for progress in step.run(ctx):
            yield progress
        yield event(ctx, design_line(step.answer), state.write(DESIGN, step.answer))

    def _question(self, trace: Trace[TableExperiment]) -> Question[Design]:
        context, engine, same = self.context, self.engine, trace.in_this_scenario()
        shown = {e.id: e for e in (*best_first(same)[:_MOST_OF_A_KIND], *same[-_MOST_OF_A_KIND:])}
        labelled = {f"E{number}": e for number, e in enumerate(shown.values(), start=1)}
        untested = [h.statement for h in trace.hypotheses if h.status == "untested"]
        message = render(
            "plan_situation",
            environment=engine.describe(),
            experiments=labelled,
            hypotheses=untested[:_MOST_OF_A_KIND],
            pending=trace.pending[-2 * _MOST_OF_A_KIND :],
            brief=context.request.brief,
            outline=plan_outline,
        )

        def check(reply: dict[str, Any]) -> Design:
            reasoning, draft = read_draft(reply)
            plan = engine.plan.model_validate(draft)
            try:
                meaning = engine.prepare(plan).fingerprint
            except StrategyError as error:
                raise UnusableReplyError(str(error)) from error
            if not reserve(context, trace, meaning):
                raise UnusableReplyError("The same has been run already. Change more than names.")
            parent = labelled.get((reasoning.parent or "").upper())
            idea = idea_of("other", reasoning.hypothesis or f"{plan.name} does well.", reasoning)
            parent_id = parent.id if parent else None
            return Design(
                source=self.model.id, strategy=plan, meaning=meaning, idea=idea, parent_id=parent_id
            )

        prompt = Prompt(render("plan_designer"), message)
        return Question("designer", prompt, engine.reply, check)
