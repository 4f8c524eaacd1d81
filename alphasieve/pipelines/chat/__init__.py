"""The chat in ADK: a turn, the run that it follows, and the files that go with an answer."""
