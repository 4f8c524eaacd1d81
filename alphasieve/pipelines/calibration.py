"""Measuring how often the verdict is wrong, with real campaigns on markets whose truth is known."""

import asyncio
import os
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import cycle
from multiprocessing import get_context

from alphasieve.pipelines.runner import run_request
from alphasieve.schemas.campaign import Calibration, CalibrationRun, CampaignResult
from alphasieve.schemas.checks import failures
from alphasieve.tools.progress import Progress
from alphasieve.tools.simulation import EDGE_KINDS, EdgeKind, MarketSpec, simulate
from alphasieve.tools.simulation.mirages import mirage_strategy
from alphasieve.tools.simulation.spec import MIRAGES_AT

_DRIFTS = (0.07, 0.15, 0.0)  # a year: every long rule looks good in the first two
_LASTING: tuple[EdgeKind, ...] = ("short_trend", "slow_trend", "slow_trend", "short_trend")
"""An edge of one bar is no real one where the spread is wide or the last price is stale."""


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


def mirage_specs(template: MarketSpec, alone: int, beside_an_edge: int) -> list[MarketSpec]:
    """Markets with a mirage. The kinds take turns, and so do the edges beside them."""
    kinds, specs = MIRAGES_AT[template.timeframe], []
    first_seed = template.seed * 1_000_000 + 500_000
    # Stocks have no rollover, so two years of currencies stand in. That mirage needs no more.
    currencies = MarketSpec(years=min(template.years, 2), symbols=2, timeframe="5m")
    for turn, kind in zip(range(alone), cycle(dict.fromkeys([*kinds, "rollover"])), strict=False):
        specs.append(
            replace(template if kind in kinds else currencies, seed=first_seed + turn, mirage=kind)
        )
    any_edge, lasting_edge = cycle(EDGE_KINDS), cycle(_LASTING)
    for turn, kind in zip(range(beside_an_edge), cycle(kinds), strict=False):
        edge = next(lasting_edge if kind in ("bounce", "stale") else any_edge)
        specs.append(replace(template, seed=first_seed + alone + turn, mirage=kind, edge=edge))
    return specs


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
        market, lure = simulate(spec), mirage_strategy(spec)
        result = _run("campaign", data=market, model="search", cycles=cycles, workers=1)
        # A search that never came upon the mirage would say nothing of the checks.
        lured = _run("confirm", data=market, strategy=lure) if lure else None
    failed = [e.failed_check for e in result.experiments if e.failed_check]
    failed += failures([*result.checks, *(lured.checks if lured else ())])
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
        mirage=spec.mirage,
        mirage_verdict=lured.verdict if lured else None,
        failed_checks=tuple(sorted({check.name for check in failed})),
    )


def _run(task: str, **options: object) -> CampaignResult:
    ending = asyncio.run(run_request(task, options))
    if ending.error:
        raise ending.error
    result: CampaignResult = ending.result
    return result
