"""The morning watchlist: the regime, the scan, and the score of a stored list."""
