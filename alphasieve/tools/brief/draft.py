"""The fields of a `ParsedBrief` while a brief is being read, and which wish decided each."""

from dataclasses import dataclass, field
from typing import Any

from alphasieve.schemas.brief import Condition, ParsedBrief
from alphasieve.tools.brief.meaning.wishes import Wish


@dataclass
class Draft:
    values: dict[str, Any] = field(default_factory=dict)
    _deciders: dict[str, Wish] = field(default_factory=dict)

    def decide(self, topic: str, value: Any, wish: Wish) -> None:
        """Set a field. If an earlier phrase gave it another value, that phrase is ignored."""
        if topic in self._deciders and self.values.get(topic) != value:
            self._deciders[topic].ignore("A later phrase says otherwise.")
        self._deciders[topic] = wish
        wish.topics.add(topic)
        if topic in ParsedBrief.model_fields:
            self.values[topic] = value

    def suggest(self, topic: str, value: Any) -> None:
        """Set a field, unless a phrase has spoken of it."""
        if value and topic not in self._deciders and topic in ParsedBrief.model_fields:
            self.values.setdefault(topic, value)

    def extend(self, topic: str, item: str | Condition, *wishes: Wish) -> None:
        """Add to a field that is a list."""
        if item not in self.values.get(topic, ()):
            self.values[topic] = (*self.values.get(topic, ()), item)
        for wish in wishes:
            wish.topics.add(topic)

    def has(self, *topics: str) -> bool:
        return any(self.values.get(topic) for topic in topics)
