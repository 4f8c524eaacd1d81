"""Mistakes that would not stop a strategy from running, such as a rule that never fires."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice

from alphasieve.schemas.errors import FormulaError
from alphasieve.schemas.strategy import StrategyConfig
from alphasieve.tools.formulas import FUNCTIONS, bind, constant_value, fields_in, parameters_in
from alphasieve.tools.formulas.binding import is_fixed
from alphasieve.tools.formulas.market_value import MARKET_VALUE
from alphasieve.tools.formulas.terms import Call, Constant, Field, Supplied, Term, walk
from alphasieve.tools.strategy.axes import axes_of, defaults_of, grid_excess, points_of
from alphasieve.tools.strategy.faults import Fault, KeyPath
from alphasieve.tools.strategy.manifest import DataFieldManifest
from alphasieve.tools.strategy.review import CONDITIONS, Review, is_rule
from alphasieve.tools.strategy.satisfiability import COMPARISONS, never_holds

_TRIED_POINTS = 500
_ADJUSTED = {"open", "high", "low", "close", "adj_close"}
_PER_SHARE = {"eps", "bvps", "dps"}
# The rules that hold an entry back when they fire on the same bar.
_BLOCKERS = {"entry": ("exit", "short_entry"), "short_entry": ("short_exit", "entry")}


def silent_rules(review: Review) -> tuple[list[Fault], list[Fault]]:
    """Errors for rules that can never fire, and warnings for those that cannot at the defaults."""
    errors: list[Fault] = []
    warnings: list[Fault] = []
    if review.config is None or review.parameters_unsound:
        return errors, warnings
    rules = {key: term for key in CONDITIONS if (term := review.terms.get(("logic", key)))}
    if (model := review.config.model) and model.regresses:
        rules = {key: _unbounded(term) for key, term in rules.items()}
    for key, term in rules.items():
        # `exit: false` is how to say "hold for good".
        if key.endswith("exit") and constant_value(term) is not None:
            continue
        blockers = {other: rules[other] for other in _BLOCKERS.get(key, ()) if other in rules}
        # A window that cannot be bound has its own error.
        with suppress(FormulaError):
            cause, everywhere = _silence(term, blockers, review.config)
            if cause:
                when = "" if everywhere else " at the default parameters"
                message = f"`{key}` can never fire{when}: {cause}."
                found = errors if everywhere else warnings
                found.append(Fault("never_fires", message, ("logic", key)))
    return errors, warnings


def _unbounded(term: Term) -> Term:
    """With `prediction` read as a plain field, since only P(up) - P(down) lies within -1 and 1."""
    if isinstance(term, Call):
        return Call(term.function, tuple(map(_unbounded, term.arguments)))
    return Field(term.name) if isinstance(term, Supplied) else term


def _silence(rule: Term, blockers: Mapping[str, Term], config: StrategyConfig) -> tuple[str, bool]:
    """Say why a rule cannot fire at the defaults, and whether that holds on the whole grid."""
    defaults = defaults_of(config.parameters)

    def silent(point: Mapping[str, float]) -> bool:
        return never_holds(bind(rule, point), [bind(term, point) for term in blockers.values()])

    if not silent(defaults):
        return "", False
    names = frozenset().union(*map(parameters_in, (rule, *blockers.values())))
    points = points_of(names, defaults, axes_of(config.parameters))
    everywhere = all(map(silent, islice(points, _TRIED_POINTS))) and next(points, None) is None
    if not never_holds(bind(rule, defaults)):
        rivals = " or ".join(f"`{key}`" for key in blockers)
        return (
            f"whenever it holds, so does {rivals}, which cancels it. Make them differ",
            everywhere,
        )
    cause = "no data can make it true. Check its bounds and the direction of its comparisons"
    if any(isinstance(p, Call) and p.function in ("highest", "lowest") for p in walk(rule)):
        cause += ". A window includes this bar, so a breakout is close > lag(highest(high, n), 1)"
    return cause, everywhere


def warnings_of(review: Review, manifest: DataFieldManifest) -> Iterator[Fault]:
    """Yield every warning that is not about a rule that never fires."""
    if (config := review.config) is None:
        return
    yield from _hidden_fields(config, manifest)
    yield from _doubtful_reads(review.terms, manifest)
    if not review.errors:
        yield from _idle_parts(config, review.terms)
        if excess := grid_excess(config):
            yield Fault("grid_too_large", excess, ("parameters",), on_key=True)


def _hidden_fields(config: StrategyConfig, manifest: DataFieldManifest) -> Iterator[Fault]:
    for section, names in (("parameters", config.parameters), ("features", config.features)):
        for name in filter(manifest.get_field, names):
            message = f"{name!r} hides the field of that name from the formulas. Rename it."
            yield Fault("hidden_field", message, (section, name), name=name, on_key=True)


def _idle_parts(config: StrategyConfig, terms: Mapping[KeyPath, Term]) -> Iterator[Fault]:
    rules = [term for path, term in terms.items() if is_rule(path)]
    used = frozenset().union(*map(parameters_in, rules))
    for name in axes_of(config.parameters):
        if name not in used:
            message = (
                f"No rule uses {name!r}, and a model reads only its default, so its range repeats "
                "the same trial. Use it, or remove the range."
            )
            yield Fault("unused_parameter", message, ("parameters", name), name=name, on_key=True)
    if config.model and not any(isinstance(p, Supplied) for rule in rules for p in walk(rule)):
        message = "No rule reads `prediction`, so the model changes nothing. Use it in `logic`."
        yield Fault("unused_model", message, ("model",), on_key=True)


def _doubtful_reads(terms: Mapping[KeyPath, Term], manifest: DataFieldManifest) -> Iterator[Fault]:
    """Warn of doubtful fields and misread prices, in the first formula that has each."""
    doubtful = {field.canonical_name: field.warning for field in manifest.fields if field.warning}
    adjusted = manifest.get_field("adj_close") is not None
    seen: set[Term] = set()
    for path, term in terms.items():
        for name in sorted(fields_in(term) & doubtful.keys()):
            message = f"This reads {name}. {doubtful.pop(name)} Use other data or another field."
            kind = "estimated_field" if name == MARKET_VALUE else "empty_field"
            yield Fault(kind, message, path, name=name)
        fresh = [part for part in walk(term) if part not in seen]
        seen.update(fresh)
        prices = list(filter(None, map(_misread_price, fresh))) if adjusted else []
        if prices:
            raw = f"raw_{prices[0].removeprefix('adj_')}"
            message = (
                f"{prices[0]} is adjusted where the data has adj_close, so its level depends on "
                "later dividends and splits, and it is set against a constant or a per-share "
                f"figure here. Use {raw}, the price as written."
            )
            yield Fault("adjusted_price", message, path, name=prices[0], suggestions=(raw,))


def _misread_price(term: Term) -> str | None:
    if not isinstance(term, Call) or term.function not in (*COMPARISONS, "div", "sub"):
        return None
    for one, other in (term.arguments, term.arguments[::-1]):
        price = _level(one)
        if price in _ADJUSTED:
            constant = is_fixed(other) and other != Constant(0.0) and term.function in COMPARISONS
            figure = _level(other) or ""
            if constant or "per_share" in figure or _PER_SHARE.intersection(figure.split("_")):
                return price
    return None


def _level(term: Term) -> str | None:
    """The field whose units a term is in, if it is that field smoothed, lagged or scaled."""
    if not isinstance(term, Call):
        return term.name if isinstance(term, Field) else None
    if (within := FUNCTIONS[term.function].within) is not None:
        return _level(term.arguments[within])
    if term.function in ("mul", "div") and is_fixed(term.arguments[1]):
        return _level(term.arguments[0])
    if term.function == "mul" and is_fixed(term.arguments[0]):
        return _level(term.arguments[1])
    return None
