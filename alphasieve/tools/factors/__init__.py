"""Factors: measuring them, the known ones, and mining new ones."""
