"""The market analyst's work: the regime, the scan, and the score of a watchlist."""
