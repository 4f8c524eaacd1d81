"""Counts, lists and figures as people read them. An undefined figure is `n/a`, never zero."""

from collections.abc import Iterable, Mapping, Sequence

from alphasieve.schemas.backtest import Metrics
from alphasieve.schemas.experiment import Comparison
from alphasieve.schemas.usage import Usage


def listing(symbols: Sequence[str], most: int = 30) -> str:
    """Symbols for a message, cut short when there are many."""
    rest = len(symbols) - most
    return ", ".join(symbols[:most]) + (f" and {rest} more" if rest > 0 else "")


def closest(name: str, known: Iterable[str]) -> tuple[str, ...]:
    """Up to three known names that are spelt most like a name, the closest first."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    scorer = OSA.normalized_similarity
    matches = process.extract(
        name, list(known), scorer=scorer, processor=str.casefold, score_cutoff=0.5, limit=3
    )
    return tuple(match for match, _, _ in matches)


def did_you_mean(suggestions: Sequence[str]) -> str:
    """A question to add to a message, or nothing if there is no suggestion."""
    return f" Did you mean {' or '.join(map(repr, suggestions))}?" if suggestions else ""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shortened(text: str, most: int) -> str:
    """Cut in mid-word, as `textwrap` will not: Chinese has no spaces to cut at."""
    return text if len(text) <= most else f"{text[: most - 1]}…"


def percent(fraction: float | None) -> str:
    return "n/a" if fraction is None else f"{fraction:.1%}"


def chance(probability: float) -> str:
    """A probability, with two digits however near it is to 0 or 1."""
    if probability < 0.0001:
        return "under 0.01%"
    return "over 99%" if probability > 0.99 else f"{100 * probability:.2g}%"


def ratio(value: float | None) -> str:
    return "n/a" if value is None else f"{value:.2f}"


def correlation(value: float | None) -> str:
    return "n/a" if value is None else f"{value:.3f}"


def settings_text(parameters: Mapping[str, float]) -> str:
    return ", ".join(f"{name}={value:g}" for name, value in parameters.items())


def headline(metrics: Metrics | Comparison) -> str:
    """The main figures of a result, on one line."""
    if isinstance(metrics, Comparison):
        baselines = ", ".join(f"{name} {figure(x)}" for name, x in metrics.baselines.items())
        rows = counted(metrics.rows, "row")
        return f"{metrics.metric} {figure(metrics.value)} ({baselines}) on {rows}"
    return (
        f"return {percent(metrics.total_return)} (benchmark {percent(metrics.benchmark_return)}), "
        f"Sharpe {ratio(metrics.sharpe)}, drawdown {percent(metrics.max_drawdown)}, "
        f"{counted(metrics.total_trades, 'trade')}"
    )


def figure(value: float | None) -> str:
    return "n/a" if value is None else f"{value:,.0f}" if abs(value) >= 1e4 else f"{value:.5g}"


def metric_rows(metrics: Metrics) -> list[tuple[str, str]]:
    return [
        ("Return", percent(metrics.total_return)),
        ("Benchmark return", percent(metrics.benchmark_return)),
        ("Annual return", percent(metrics.annual_return)),
        ("Volatility a year", percent(metrics.volatility)),
        ("Sharpe", ratio(metrics.sharpe)),
        ("Sortino", ratio(metrics.sortino)),
        ("Alpha a year", percent(metrics.alpha)),
        ("Beta", ratio(metrics.beta)),
        ("Alpha Sharpe", ratio(metrics.alpha_sharpe)),
        ("Deepest drawdown", percent(metrics.max_drawdown)),
        ("Longest drawdown", counted(metrics.max_drawdown_bars, "bar")),
        ("Trades", f"{metrics.total_trades:,}"),
        ("Win rate", percent(metrics.win_rate)),
        ("Profit factor", ratio(metrics.profit_factor)),
        ("Exposure, of the time", percent(metrics.exposure)),
        ("Turnover, times a year", ratio(metrics.turnover)),
        ("Costs paid, of the stake", percent(metrics.costs_paid)),
        ("Blocked orders", f"{metrics.blocked_orders:,}"),
        ("Partial orders", f"{metrics.partial_orders:,}"),
        ("Capped sizes", f"{metrics.capped_entries + metrics.capped_rebalances:,}"),
    ]


def usage_text(usage: Usage) -> str:
    cost = "no known price" if usage.cost_usd is None else f"${usage.cost_usd:.4f}"
    tokens = usage.input_tokens + usage.output_tokens
    return f"{counted(usage.calls, 'call')}, {tokens:,} tokens, {cost}"
