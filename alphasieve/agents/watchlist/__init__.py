"""The agents that analyse one exchange."""
