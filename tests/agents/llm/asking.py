"""Running guarded steps through ADK's runner, outside any cycle."""

from dataclasses import dataclass

from google.adk.agents import BaseAgent
from google.adk.runners import Runner
from google.adk.sessions import InMemorySessionService
from google.genai import types

from alphasieve.agents.adk import text_of
from alphasieve.agents.llm.budget import SpendingAccount
from alphasieve.agents.llm.guard import GuardedStep, Question
from alphasieve.agents.models import choose_model
from alphasieve.firestore.store import open_store
from alphasieve.prompts import Prompt
from alphasieve.schemas.llm import Reply
from alphasieve.schemas.settings import read_settings


class Mood(Reply):
    word: str
    sure: bool = False


CALM = {"word": "calm"}
QUESTION = Question("asker", Prompt("Name {the} mood.", "VIX is {low}."), Mood, Mood.model_validate)


class Host(BaseAgent):
    step: object

    async def _run_async_impl(self, ctx):
        async for event in self.step.run(ctx):
            yield event


@dataclass
class Answered:
    word: str
    notes: list[str]


async def ask(server, *replies, budget=None, most_calls=None, operation="operation"):
    if replies:
        server.script("asker", *replies)
    settings = read_settings()
    with open_store(settings) as store:
        account = SpendingAccount(store, settings, operation, "purpose", budget)
        model = choose_model(server.model, settings, budget)
        step = GuardedStep(model, account, QUESTION, most_calls)
        runner = Runner(
            app_name="test",
            agent=Host(name="host", step=step),
            session_service=InMemorySessionService(),
            auto_create_session=True,
        )
        message = types.UserContent("some other step's line")
        events = runner.run_async(user_id="user", session_id="session", new_message=message)
        notes = [text_of(event.content) async for event in events]
    return Answered(step.answer.word, notes)


def spent():
    with open_store(read_settings()) as store:
        return store.usage_of({"purpose": "purpose"})
