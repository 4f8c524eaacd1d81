"""How many of a language model's designs run, with the guarding layers on and off.

    python benchmarks/designs.py MODEL [--data D] [--designs N] [--layers on|off] [--budget USD]

On is the designer as it ships. Off is one call with the same format and example, but no list of
fields or functions, no schema, no corrections and no repair. A design ran if its cycle stored an
experiment, which a gate may have rejected. Each design has an empty store, so none sees another.

It exits with 1 if, with the layers on, under 40% ran or an invalid field reached execution.
"""

import argparse
import asyncio
import os
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from google.adk.agents import BaseAgent
from google.adk.agents.invocation_context import InvocationContext
from google.adk.runners import InMemoryRunner
from google.genai import types

from alphasieve.agents.adk import Events, event
from alphasieve.agents.llm.budget import SpendingAccount
from alphasieve.agents.llm.failures import LlmOutageError
from alphasieve.agents.llm.guard import SENT_BACK, GuardedStep, Question
from alphasieve.agents.llm.review import MOST_POINTS
from alphasieve.agents.models import choose_model
from alphasieve.firestore.store import open_store
from alphasieve.pipelines.runner import run_request
from alphasieve.prompts import Prompt, render
from alphasieve.schemas.errors import BudgetError, LlmError
from alphasieve.schemas.llm import Family
from alphasieve.schemas.settings import read_settings
from alphasieve.tools.data.market import Market
from alphasieve.tools.datasets.sources import open_market
from alphasieve.tools.replies.reading import read_draft
from alphasieve.tools.strategy.validator import FieldValidator

PASS_MARK = 0.40
TARGET = 0.85
EXAMPLE_ENTRY = "uptrend and zscore(close, 5) < -1"

# The last five ask for what most data lacks, which tempts a model to invent a field.
BRIEFS = (
    "A moving average crossover.",
    "Buy when the RSI is oversold.",
    "A breakout above the recent high.",
    "Fade moves outside the Bollinger bands.",
    "Follow the MACD.",
    "Momentum over several months.",
    "Buy after three falling closes.",
    "Trade only when volatility is low.",
    "Buy on a surge in volume.",
    "Fade opening gaps.",
    "The turn of the month.",
    "A trend filter with a trailing stop.",
    "Go short when the trend is down.",
    "Use the stochastic oscillator.",
    "Hold whichever symbol has been strongest.",
    "Buy when valuations are cheap.",
    "Combine earnings growth with momentum.",
    "Buy when investors are fearful.",
    "Favour a high dividend yield.",
    "Buy quality on a pullback.",
)


@dataclass
class Outcome:
    strategy: dict[str, Any] | None = None
    """What was handed to execution, if anything was."""
    error: Exception | None = None
    mended: bool = False
    """It was sent back or corrected."""


async def guarded(brief: str, model: str, market: Market) -> Outcome:
    lines: list[str] = []
    request = {"brief": brief, "data": market, "model": model, "assessor_model": "search"}
    ending = await run_request("research", request, watch=lambda _, text: lines.append(text))
    with open_store(read_settings()) as store:
        designs = [kept.design for kept in store.checkpoints.find()]
        made = [item.strategy for item in (*store.experiments.find(), *designs) if item]
    mended = any(line.startswith((SENT_BACK, "Corrected")) for line in lines)
    return Outcome(made[0].model_dump(mode="json") if made else None, ending.error, mended)


async def unguarded(brief: str, model: str, market: Market) -> Outcome:
    settings = read_settings().model_copy(update={"llm_repairs": 0})
    instruction = render(
        "designer", functions="", families=get_args(Family), most_points=MOST_POINTS
    )
    message = f"The data has {market.timeframes[0]} bars. {brief}\n\nDesign one strategy."
    question = Question("designer", Prompt(instruction, message), None, lambda r: read_draft(r)[1])
    with open_store(settings) as store:
        step = GuardedStep(
            choose_model(model, settings), SpendingAccount(store, settings, "", ""), question
        )

        class Asker(BaseAgent):
            async def _run_async_impl(self, ctx: InvocationContext) -> Events:
                async for _ in step.run(ctx):
                    pass
                yield event(ctx)

        runner = InMemoryRunner(Asker(name="asker"))
        runner.auto_create_session = True
        try:
            start = types.UserContent(brief)
            async for _ in runner.run_async(user_id="user", session_id="run", new_message=start):
                pass
        except LlmError as error:
            return Outcome(error=error)
    ending = await run_request(
        "research", {"strategy": step.answer, "data": market, "model": "search"}
    )
    return Outcome(step.answer, ending.error)


async def measure(layers: str, model: str, market: Market, count: int, left: list[float]) -> bool:
    """Print one row, and say whether it passes. `left` holds the budget, if there is one."""
    outcomes, calls = [], 0
    for brief in BRIEFS[:count]:
        with tempfile.TemporaryDirectory() as home:
            os.environ |= {"ALPHASIEVE_HOME": home, "ALPHASIEVE_STORE": "sqlite"}
            if left:
                os.environ["ALPHASIEVE_BUDGET"] = str(max(left[0], 0))
            outcome = await (guarded if layers == "on" else unguarded)(brief, model, market)
            with open_store(read_settings()) as store:
                usage = store.usage_of({})
        # These say nothing of the model's designs.
        if outcome.error and (not usage or isinstance(outcome.error, BudgetError | LlmOutageError)):
            raise outcome.error
        calls += usage.calls
        left[:] = [dollars - usage.cost_usd for dollars in left]
        outcomes.append(outcome)
        result = " ".join(str(outcome.error or "ran").split())[:300]
        print(f"{layers} | {brief} | {usage.calls} calls | {result}", file=sys.stderr, flush=True)
    ran = [outcome for outcome in outcomes if outcome.error is None]
    first = sum(not outcome.mended for outcome in ran)
    copied = sum(outcome.strategy["logic"].get("entry") == EXAMPLE_ENTRY for outcome in ran)
    invalid = sum(names_invalid_field(outcome.strategy, market) for outcome in outcomes)
    shares = " | ".join(f"{n} ({n / count:.0%})" for n in (first, len(ran), invalid))
    print(f"| {layers} | {shares} | {copied} | {calls} |", flush=True)
    return len(ran) >= PASS_MARK * count and not invalid


def names_invalid_field(strategy: dict[str, Any] | None, market: Market) -> bool:
    errors = FieldValidator(market).validate(strategy).errors if strategy else ()
    return any(error.kind == "unknown_field" for error in errors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("model")
    parser.add_argument("--data", default="sample")
    parser.add_argument("--designs", type=int, default=20, choices=range(1, 21), metavar="1..20")
    parser.add_argument("--layers", default="both", choices=("on", "off", "both"))
    parser.add_argument("--budget", type=float, help="US dollars for the whole benchmark")
    options = parser.parse_args()
    market = open_market(options.data, Path(read_settings().home))
    left = [] if options.budget is None else [options.budget]
    print(f"{options.designs} designs by {options.model} on {market.name}\n")
    print(
        "| Layers | Ran first time | Ran after repair | Invalid field reached execution "
        "| Ran, with the example's entry rule | Calls |\n|---|---|---|---|---|---|"
    )
    passed = {
        layers: asyncio.run(measure(layers, options.model, market, options.designs, left))
        for layers in (("on", "off") if options.layers == "both" else (options.layers,))
    }
    if "on" in passed:
        verdict = "passes" if passed["on"] else "fails"
        print(f"\nIt {verdict}: the pass mark is {PASS_MARK:.0%}, and the target {TARGET:.0%}.")
    sys.exit(0 if passed.get("on", True) else 1)


if __name__ == "__main__":
    main()
