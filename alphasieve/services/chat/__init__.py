"""The chat, without ADK: from a message and what came before it to a reply."""
