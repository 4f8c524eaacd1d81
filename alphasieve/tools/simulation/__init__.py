"""Seeded markets whose truth is known: no edge at all, or one of a stated strength."""

from alphasieve.tools.simulation.edges import oracle
from alphasieve.tools.simulation.markets import simulate, simulated_market
from alphasieve.tools.simulation.spec import EDGE_KINDS, EdgeKind, MarketSpec

__all__ = ["EDGE_KINDS", "EdgeKind", "MarketSpec", "oracle", "simulate", "simulated_market"]
