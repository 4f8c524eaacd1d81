"""What the coordinator's tasks have in common."""

from dataclasses import dataclass
from typing import Any

from alphasieve.agents.adk import Agent
from alphasieve.services.operations import Run


@dataclass(frozen=True)
class Answer:
    """What a task returns."""

    result: Any
    """The record that `--json` prints and Python returns."""
    summary: str
    """The same in Markdown."""
    outcome: str
    """The same on one line, for the list of operations."""
    result_id: str


class Task(Agent[Run]):
    """Carries out one kind of request, and returns an `Answer`."""
