"""Fetching from Yahoo, EODHD and finlab into stored datasets."""

from alphasieve.tools.datasets.vendors.fetching import fetch, refresh, usual_vendor

__all__ = ["fetch", "refresh", "usual_vendor"]
