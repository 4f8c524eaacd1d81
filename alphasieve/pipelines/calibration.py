"""Measuring how often the verdict is wrong, with real campaigns on markets whose truth is known."""

import asyncio
import os
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context

from alphasieve.pipelines.runner import run_request
from alphasieve.schemas.campaign import Calibration, CalibrationRun, CampaignResult
from alphasieve.tools.progress import Progress
from alphasieve.tools.simulation import EDGE_KINDS, EdgeKind, MarketSpec, simulate

_DRIFTS = (0.07, 0.15, 0.0)  # a year: every long rule looks good in the first two


def market_specs(
    template: MarketSpec, without_edge: int, with_edge: int, kinds: Sequence[EdgeKind] = EDGE_KINDS
) -> list[MarketSpec]:
    """Markets like the template, each with a seed of its own. The kinds of edge take turns."""
    edges = [None] * without_edge + [kinds[turn % len(kinds)] for turn in range(with_edge)]
    return [
        replace(
            template,
            seed=template.seed * 1_000_000 + turn,
            edge=edge,
            drift=None if template.intraday or edge else _DRIFTS[turn % len(_DRIFTS)],
        )
        for turn, edge in enumerate(edges)
    ]


def calibrate(
    specs: Sequence[MarketSpec], cycles: int | None, workers: int | None, progress: Progress
) -> Calibration:
    runs = []
    progress(0, len(specs))
    pool = ProcessPoolExecutor(workers, mp_context=get_context("spawn"))
    try:
        for run in pool.map(_campaign_on, specs, [cycles] * len(specs)):
            runs.append(run)
            progress(len(runs), len(specs))
    finally:
        pool.shutdown(cancel_futures=True)
    return Calibration(runs=tuple(runs))


def _campaign_on(spec: MarketSpec, cycles: int | None) -> CalibrationRun:
    """Runs in a worker process, on a store of its own: the user's ledger is left alone."""
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(ALPHASIEVE_HOME=home, ALPHASIEVE_STORE="sqlite", ALPHASIEVE_BUCKET="")
        options = {"data": simulate(spec), "model": "search", "cycles": cycles, "workers": 1}
        ending = asyncio.run(run_request("campaign", options))
        if ending.error:
            raise ending.error
    result: CampaignResult = ending.result
    champion = next((e for e in result.experiments if e.id == result.champion), None)
    holdout_edge = result.holdout.edge if result.holdout else None
    return CalibrationRun(
        seed=spec.seed,
        edge=spec.edge,
        verdict=result.verdict,
        champion=champion.strategy_name if champion else None,
        research_t=result.evidence.edge.t_statistic if result.evidence else None,
        holdout_t=holdout_edge.t_statistic if holdout_edge else None,
        trials=result.trials,
    )
