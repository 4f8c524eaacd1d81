"""The kinds of research that the cycle can run: trading, Qlib and competitions."""
