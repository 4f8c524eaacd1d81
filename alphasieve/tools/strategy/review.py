"""Checking a strategy. Compiling, validating and repairing all check it in this one way."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from pydantic import ValidationError

from alphasieve.schemas.errors import (
    AlphasieveError,
    ConfigParseError,
    DataError,
    FieldValidationError,
    FormulaError,
)
from alphasieve.schemas.model import ModelSpec
from alphasieve.schemas.strategy import StrategyConfig
from alphasieve.tools.data.market import Market
from alphasieve.tools.formulas import (
    FUNCTIONS,
    Problem,
    Scope,
    bind,
    factors_named,
    parse,
    problems,
)
from alphasieve.tools.formulas.diagnostics import MISSING_DATA
from alphasieve.tools.formulas.membership import IN_UNIVERSE
from alphasieve.tools.formulas.terms import Constant, Supplied, Term, walk
from alphasieve.tools.strategy.axes import defaults_of
from alphasieve.tools.strategy.compiled import CompiledStrategy, profile_values
from alphasieve.tools.strategy.faults import Fault, KeyPath
from alphasieve.tools.strategy.loading import Draft, Source, read_draft
from alphasieve.tools.strategy.manifest import DataFieldManifest, manifest_of, market_value_warnings
from alphasieve.tools.strategy.names import (
    missing_fields,
    own_names,
    scope_of,
    unknown_field,
    written_names,
)
from alphasieve.tools.strategy.ranges import COUNTS, range_faults
from alphasieve.tools.strategy.shape import RULE_SECTIONS
from alphasieve.tools.strategy.universe import (
    DATA_FAULTS,
    universe_faults,
    universe_of,
    within_universe,
)
from alphasieve.tools.text import closest

CONDITIONS = ("entry", "exit", "short_entry", "short_exit", "filter")

_EVERY_SYMBOL = 10**9
_MOST_FAULTS = 200
_Type = Literal["number", "condition"]


@dataclass
class Review:
    """Everything that stops a strategy from running, and what could be read of it."""

    draft: Draft
    config: StrategyConfig | None
    shape: list[Fault]
    """The faults in the keys and values. The parts that have them are missing from `config`."""
    errors: list[Fault]
    """Every fault, including those of the shape."""
    terms: dict[KeyPath, Term] = field(default_factory=dict)
    """The formulas that have no fault, with the features first."""
    model: ModelSpec | None = None
    """The model, with each set of factors among its inputs written out."""

    @property
    def parameters_unsound(self) -> bool:
        """Whether a parameter has a fault, so that there is no grid to check the formulas on."""
        return any(fault.path[:1] == ("parameters",) for fault in self.shape)

    def refusal(self) -> AlphasieveError:
        """Make one error that lists every fault. The most basic fault decides its class."""
        kinds = {fault.kind for fault in self.errors}
        error: type[AlphasieveError] = DataError
        if self.shape or kinds & {"circular", "out_of_range"}:
            error = ConfigParseError
        elif kinds & MISSING_DATA:
            error = FieldValidationError
        elif kinds - DATA_FAULTS:
            error = FormulaError
        return self.draft.refusal(self.errors, error)


def compile_strategy(source: Source, market: Market) -> CompiledStrategy:
    """Check a strategy against a dataset. Given a path, the errors carry lines and columns."""
    manifest = manifest_of(market)
    review = review_of(read_draft(source), manifest, market)
    config = review.config
    if config is None or review.errors:
        raise review.refusal()
    defaults = defaults_of(config.parameters)
    compiled = CompiledStrategy(
        config.model_copy(update={"model": review.model}),
        *universe_of(config, market),
        rules={str(path[1]): term for path, term in review.terms.items() if is_rule(path)},
        model_inputs=tuple(
            bind(term, defaults) for path, term in review.terms.items() if path[0] == "model"
        ),
    )
    compiled = replace(
        compiled,
        profile_values=profile_values(compiled, market),
        warnings=market_value_warnings(compiled.terms, manifest),
    )
    return within_universe(compiled) if IN_UNIVERSE.name in market.fields else compiled


def is_rule(path: KeyPath) -> bool:
    return path[0] in RULE_SECTIONS


def review_of(draft: Draft, manifest: DataFieldManifest, market: Market | None) -> Review:
    """Find every error. Symbols and timeframes are checked only if there is a market."""
    config, shape = draft.config()
    review = Review(draft, config, shape, list(shape))
    if config is None:
        return review
    _read_formulas(review, config, manifest)
    for path, term in review.terms.items():
        if path[0] == "model" and any(isinstance(part, Supplied) for part in walk(term)):
            message = "A model cannot have its own `prediction` as an input. Remove this input."
            review.errors.append(Fault("circular", message, path))
    if not review.parameters_unsound:
        review.errors += range_faults(config, review.terms)
    if market is not None:
        review.errors += universe_faults(config, market, review.terms)
    return review


def _read_formulas(review: Review, config: StrategyConfig, manifest: DataFieldManifest) -> None:
    scope = scope_of(config, manifest)
    review.errors += missing_fields(config, manifest)
    # These were lost with a broken section, which has its own error.
    lost = written_names(review.draft.data) if review.shape else set()
    inherited = []
    review.model = config.model and _written_out(config.model, scope, review)
    for path, written, expected in _formulas(config):
        if not isinstance(written, str):
            review.terms[path] = Constant(float(written))
            continue
        if len(review.errors) >= _MOST_FAULTS:
            message = f"Checking stops after {_MOST_FAULTS} errors. Correct those, and check again."
            review.errors.append(Fault("limit", message, path))
            break
        if path[0] == "model" and (factors := _factors(written, scope)):
            _read_factors(review, path, factors, scope)
            continue
        try:
            review.terms[path] = parse(written, scope, expected)
            continue
        except FormulaError as error:
            found = problems(written, scope, expected)[:_MOST_FAULTS]
            if not found:
                inherited.append(Fault("formula", str(error), path))
        review.errors += [
            _fault(problem, written, path, config, manifest)
            for problem in found
            if not (problem.kind == "unknown_field" and problem.name in lost)
            and not (problem.kind == "circular" and path[0] != "features")
        ]
    # A formula fails with the features that it uses. Their faults are reported where they are.
    if not review.errors:
        review.errors += inherited


def _factors(text: str, scope: Scope) -> dict[str, str]:
    return {} if text.strip() in scope.names else factors_named(text, scope.fields.values())


def _written_out(model: ModelSpec, scope: Scope, review: Review) -> ModelSpec:
    inputs = [part for text in model.inputs for part in _factors(text, scope).values() or [text]]
    try:
        return model.but(inputs=inputs)
    except ValidationError as error:
        cause = error.errors()[0]["msg"].removeprefix("Value error, ")
        message = f"With its factors written out, the model has {len(inputs)} inputs: {cause}."
        review.errors.append(Fault("limit", message, ("model", "inputs")))
        return model


def _read_factors(review: Review, path: KeyPath, factors: dict[str, str], scope: Scope) -> None:
    for name, text in factors.items():
        if found := problems(text, scope):
            review.errors.append(Fault(found[0].kind, found[0].message, path, name=found[0].name))
            return
        review.terms[*path, name] = parse(text, scope)


def _formulas(config: StrategyConfig) -> Iterator[tuple[KeyPath, str | float, _Type | None]]:
    for name, text in config.features.items():
        yield ("features", name), text, None
    for at, text in enumerate(config.model.inputs if config.model else ()):
        yield ("model", "inputs", at), text.strip(), None
    for section in RULE_SECTIONS:
        for key, value in getattr(config, section):
            if value is None or key == "rebalance":
                continue
            if key in CONDITIONS:
                yield (section, key), value, "condition"
            elif str(value).endswith("%") and value[:-1].replace(".", "", 1).isdecimal():
                every = value == "100%" and key in COUNTS
                yield (section, key), _EVERY_SYMBOL if every else float(value[:-1]) / 100, "number"
            else:
                yield (section, key), value, "number"


def _fault(
    problem: Problem, text: str, path: KeyPath, config: StrategyConfig, manifest: DataFieldManifest
) -> Fault:
    span = problem.start, problem.end
    name = text[problem.start : problem.end]
    if problem.kind == "unknown_field" and problem.name == name and name not in FUNCTIONS:
        own = closest(name, [*sorted(own_names(config) - {path[-1]}), *manifest.group_names()])
        return unknown_field(name, manifest, path, span, own)
    return Fault(problem.kind, problem.message, path, span, problem.name, problem.suggestions)
