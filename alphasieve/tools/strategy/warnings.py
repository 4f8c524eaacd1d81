"""Mistakes that would not stop a strategy from running, such as a rule that never fires."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice

from alphasieve.schemas.errors import FormulaError
from alphasieve.schemas.strategy import StrategyConfig
from alphasieve.tools.data.market import Market
from alphasieve.tools.formulas import bind, constant_value, fields_in, parameters_in
from alphasieve.tools.formulas.market_value import MARKET_VALUE
from alphasieve.tools.formulas.price_levels import (
    ADJUSTED,
    WRITTEN,
    LevelUse,
    adjustment_of,
    level_uses,
)
from alphasieve.tools.formulas.terms import Call, Field, Supplied, Term, walk
from alphasieve.tools.strategy.axes import axes_of, defaults_of, grid_excess, points_of
from alphasieve.tools.strategy.faults import Fault, KeyPath
from alphasieve.tools.strategy.manifest import DataFieldManifest
from alphasieve.tools.strategy.review import CONDITIONS, Review, is_rule
from alphasieve.tools.strategy.satisfiability import never_holds
from alphasieve.tools.strategy.universe import universe_of

_TRIED_POINTS = 500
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
    logic = review.config.logic
    rest_together = (logic.entry_stop or logic.entry_limit) and (
        logic.short_entry_stop or logic.short_entry_limit
    )
    for key, term in rules.items():
        # `exit: false` is how to say "hold for good".
        if key.endswith("exit") and constant_value(term) is not None:
            continue
        rivals = _BLOCKERS.get(key, ())[: 1 if rest_together else 2]
        blockers = {other: rules[other] for other in rivals if other in rules}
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


def warnings_of(
    review: Review, manifest: DataFieldManifest, market: Market | None
) -> Iterator[Fault]:
    """Yield every warning that is not about a rule that never fires."""
    if (config := review.config) is None:
        return
    yield from _hidden_fields(config, manifest)
    yield from _doubtful_reads(review.terms, manifest)
    if not review.errors:
        yield from _price_levels(review, manifest, market)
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
    """Warn of doubtful fields, in the first formula that has each."""
    doubtful = {field.canonical_name: field.warning for field in manifest.fields if field.warning}
    for path, term in terms.items():
        for name in sorted(fields_in(term) & doubtful.keys()):
            message = f"This reads {name}. {doubtful.pop(name)} Use other data or another field."
            kind = "estimated_field" if name == MARKET_VALUE else "empty_field"
            yield Fault(kind, message, path, name=name)


def _price_levels(
    review: Review, manifest: DataFieldManifest, market: Market | None
) -> Iterator[Fault]:
    """Warn of each use of an adjusted price's level, in the first formula that has it."""
    config, fields = review.config, manifest.names().values()
    traded = universe_of(config, market)[0] if config and market and market.symbols else ()
    defaults = defaults_of(config.parameters) if config else {}
    seen: set[LevelUse] = set()
    for path, unbound in review.terms.items():
        term = bind(unbound, defaults)
        key = "model" if path[0] == "model" else str(path[-1])
        uses = level_uses(term, key, fields, len(traded) != 1) if path[0] != "features" else []
        for use in (use for use in uses if use not in seen):
            seen.add(use)
            state = "adjusted" if use.price == ADJUSTED else "traded"
            state = adjustment_of(use, market, traded) if market else state
            if state == "adjusted" or (state == "unknown" and use.across_symbols):
                has_raw = use.price == ADJUSTED and "adj_close" in fields and not use.across_symbols
                message = (
                    f"Here {use}. That price {'is' if state == 'adjusted' else 'may be'} adjusted, "
                    "so its level depends on later splits and dividends, and tells of the future. "
                    "Divide it by another price of the same symbol"
                    f"{', or use raw_close, the price as written' if has_raw else ''}."
                )
                raw = (WRITTEN,) if has_raw else ()
                yield Fault("adjusted_price", message, path, name=use.price, suggestions=raw)
