"""Asking a language model for factors. The miner scores them, and the next question says how."""

import asyncio
from functools import partial
from typing import Any

from google.adk.agents.invocation_context import InvocationContext
from pydantic import InstanceOf

from alphasieve.agents.adk import Events, event
from alphasieve.agents.llm.guard import Question
from alphasieve.agents.llm.step import LlmStep
from alphasieve.agents.miner import Mining
from alphasieve.agents.state import PROPOSED, TRACE
from alphasieve.prompts import Prompt, render
from alphasieve.prompts.anonymize import Disguise
from alphasieve.schemas.llm import FactorProposals
from alphasieve.schemas.memory import Trace
from alphasieve.tools.factors.mining import MOST_PROPOSED_CALLS, Miner
from alphasieve.tools.factors.screen import HORIZON
from alphasieve.tools.formulas import function_reference
from alphasieve.tools.formulas.membership import IN_UNIVERSE
from alphasieve.tools.replies.reading import LONGEST_PROSE, UnusableReplyError
from alphasieve.tools.scenarios.trading import TradingEngine
from alphasieve.tools.strategy import manifest_of
from alphasieve.tools.text import counted, shortened

_MOST_PROPOSALS = 10
_LONGEST_FORMULA = 500

_Proposals = list[tuple[str, str]]


class FactorProposer(LlmStep):
    name: str = "designer"
    engine: InstanceOf[TradingEngine]

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        state = self.context.state(ctx)
        if question := await asyncio.to_thread(self._question, state[TRACE]):
            asking = self.guarded(question)
            async for progress in asking.run(ctx):
                yield progress
            yield event(ctx, f"Proposed {counted(len(asking.answer), 'factor')}.")
            yield event(ctx, delta=state.write(PROPOSED, (self.model.id, asking.answer)))

    def _question(self, trace: Trace) -> Question[_Proposals] | None:
        """`None` if an earlier attempt at this cycle has had its answer."""
        mining, disguise = Mining(self.context), self.disguise(self.engine, trace)
        if (stage := mining.stage()).has_asked:
            return None
        rows = function_reference().strip().splitlines()
        instruction = render(
            "factor_proposer",
            functions="\n".join(row for row in rows if "`year()`" not in row),
            horizon=HORIZON,
            most=_MOST_PROPOSALS,
            most_calls=MOST_PROPOSED_CALLS,
        )
        usable = mining.space.vocabulary.units.keys() - {IN_UNIVERSE.name}
        message = render(
            "factor_situation",
            data=self.engine.space.environment,
            space=mining.space,
            costs=self.engine.scenario.costs.describe(),
            fields=[
                f for f in manifest_of(self.engine.research).fields if f.canonical_name in usable
            ],
            pool=stage.pool,
            brief=self.context.request.brief,
        )
        prompt = Prompt(instruction, disguise.hide(message))
        check = partial(_read, mining.miner, disguise)
        return Question("factor_proposer", prompt, FactorProposals, check, disguise.hide)


def _read(miner: Miner, disguise: Disguise, reply: dict[str, Any]) -> _Proposals:
    """A reply is sent back only if none of it can be used. Other faults are told the next time."""
    factors = FactorProposals.model_validate(disguise.reveal(reply)).factors[:_MOST_PROPOSALS]
    proposals = [
        (shortened(factor.formula, _LONGEST_FORMULA), shortened(factor.hypothesis, LONGEST_PROSE))
        for factor in factors
    ]
    refusals = [miner.refusal(formula) for formula, _ in proposals]
    if all(refusals):
        problems = [f"factors[{at}].formula: {refusal}" for at, refusal in enumerate(refusals)]
        raise UnusableReplyError(*problems or ["factors: give at least one."])
    return proposals
