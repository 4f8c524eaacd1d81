"""Briefs as traders type them, each with the strategy that it means."""
