"""Judging a backtest that was made elsewhere, from its returns or its positions."""
