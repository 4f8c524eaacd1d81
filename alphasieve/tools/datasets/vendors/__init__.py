"""Fetching from Yahoo, EODHD and finlab into stored datasets."""
