"""Checks that windows, stops, sizes and counts make sense at every point of the grid."""

from collections.abc import Callable, Iterator, Mapping
from itertools import chain, islice

from alphasieve.schemas.errors import FormulaError
from alphasieve.schemas.strategy import StrategyConfig
from alphasieve.tools.formulas import FUNCTIONS, bind, constant_value, parameters_in, type_of
from alphasieve.tools.formulas.binding import is_fixed
from alphasieve.tools.formulas.function import Series
from alphasieve.tools.formulas.terms import Call, Field, Term, walk
from alphasieve.tools.strategy.axes import axes_of, corners_of, defaults_of, points_of
from alphasieve.tools.strategy.faults import Fault, KeyPath

COUNTS = ("top", "bottom", "keep_within")
"""The settings that are a number of symbols or, below 1, a share of them."""

# For each window or setting. Of a larger grid the corners are checked too, and the sweep finds
# any other bad point when it reaches it.
_CHECKED_POINTS = 2_000

_COUNT = (lambda value: value >= 1 and value % 1 == 0, "a whole number from 1")
_SYMBOLS = (
    lambda value: 0 < value < 1 or (value >= 1 and value % 1 == 0),
    "a whole number from 1, or a share such as 10%",
)
_LEVERAGE = (lambda value: 0 < value <= 100, "a multiple of equity, above 0 and up to 100")
_LOSS = (lambda value: 0 < value < 1, "a fraction of the price, above 0 and below 1")
_LIMITS: dict[str, tuple[Callable[[float], bool], str]] = {
    "stop_loss": _LOSS,
    "trailing_stop": _LOSS,
    "take_profit": (lambda value: 0 < value <= 1, "a fraction of the price, above 0"),
    "max_position_size": (
        lambda value: 0 < value <= 1,
        "a fraction of equity, above 0 and up to 1",
    ),
    "min_holding_days": (lambda value: value >= 0, "a number from 0"),
    "max_holding_bars": _COUNT,
    **dict.fromkeys(COUNTS, _SYMBOLS),
    "gross": _LEVERAGE,
    "max_leverage": _LEVERAGE,
    "max_weight": _LEVERAGE,
    "volatility_target": (lambda value: 0 < value <= 1, "a fraction a year, above 0 and up to 1"),
    "band": (lambda value: 0 <= value < 1, "a fraction of equity, from 0 and below 1"),
    "trade_rate": (lambda value: 0 < value <= 1, "a fraction of the way, above 0 and up to 1"),
}
_MAY_FOLLOW_DATA = ("stop_loss", "take_profit", "trailing_stop", "max_position_size")
_SHARES = (*_MAY_FOLLOW_DATA, "volatility_target", "band", "trade_rate")


def range_faults(config: StrategyConfig, terms: Mapping[KeyPath, Term]) -> Iterator[Fault]:
    """Check every window and setting. A bad window is reported in the first formula with it."""
    defaults, axes = defaults_of(config.parameters), axes_of(config.parameters)

    def first_fault(term: Term, path: KeyPath, key: str | None) -> Fault | None:
        names = parameters_in(term)
        points = chain(
            islice(points_of(names, defaults, axes), _CHECKED_POINTS),
            islice(corners_of(names, defaults, axes), _CHECKED_POINTS if names else 0),
        )
        for point in points:
            try:
                bound = bind(term, point)
            except FormulaError as error:
                kind, message = "window", str(error)
            else:
                kind, message = "out_of_range", misfit(key, bound) if key else ""
            if message:
                values = ", ".join(f"{name} = {point[name]}" for name in sorted(names))
                return Fault(kind, f"With {values}: {message}" if values else message, path)
        return None

    seen: set[Term] = set()
    for path, term in terms.items():
        checks: list[tuple[Term, str | None]] = [(c, None) for c in _windowed_calls(term, seen)]
        key = str(path[-1])
        if path[0] != "features" and key in _LIMITS and not _in_percent(config, key):
            if type_of(term) == "condition":
                yield Fault("type", f"This is a condition, and `{key}` needs a number.", path)
            elif is_fixed(term):
                checks.append((term, key))
            elif key not in _MAY_FOLLOW_DATA:
                message = f"`{key}` cannot follow the data. Give a number or a parameter."
                yield Fault("invalid_value", message, path)
        yield from islice(filter(None, (first_fault(t, path, key) for t, key in checks)), 1)
    yield from _narrow_buffer(terms, defaults)


def _narrow_buffer(terms: Mapping[KeyPath, Term], defaults: Mapping[str, float]) -> Iterator[Fault]:
    """A count and a share cannot be compared without the data. Then the wider one applies."""
    given = {key: terms[path] for key in COUNTS if (path := ("logic", key)) in terms}
    counts = {
        key: constant_value(bind(term, defaults)) or 0.0
        for key, term in given.items()
        if is_fixed(term)
    }
    within = counts.pop("keep_within", 0.0)
    for key, count in counts.items():
        if 0 < within < count and (within < 1) == (count < 1):
            message = f"`keep_within` is narrower than `{key}`, so it would keep nothing. Widen it."
            yield Fault("out_of_range", message, ("logic", "keep_within"))


def _windowed_calls(term: Term, seen: set[Term]) -> Iterator[Call]:
    """Yield each call that has a parameter in a window, without its series, to bind quickly."""
    for part in walk(term):
        if isinstance(part, Call) and part not in seen:
            seen.add(part)
            arguments = FUNCTIONS[part.function].arguments_for(len(part.arguments))
            slots = zip(arguments, part.arguments, strict=True)
            kept = (Field("x") if isinstance(slot, Series) else given for slot, given in slots)
            if parameters_in(call := Call(part.function, tuple(kept))):
                yield call


def _in_percent(config: StrategyConfig, key: str) -> bool:
    """A target past 100% is taken at its word only when it has its percent sign."""
    return key == "take_profit" and str(config.constraints.take_profit).endswith("%")


def misfit(key: str, bound: Term) -> str:
    """Why a setting cannot have this value, or nothing if it can."""
    fits, rule = _LIMITS[key]
    value = constant_value(bound)
    if value is None or fits(value):
        return ""
    advice = "Leave it out to have none." if value == 0 else ""
    if key in _SHARES and 1 <= value <= 100:
        advice = f"For {value:g} percent, write {value / 100:g} or {value:g}%."
    if key == "max_position_size" and value > 1:
        advice += " For leverage, write a `weight` and give `max_leverage` under `portfolio`."
    if key == "take_profit" and value > 1:
        advice += f" For a gain of {value:g} times the price, write {value * 100:g}%."
    return f"`{key}` is {value:g}, and must be {rule}. {advice.strip()}".strip()
