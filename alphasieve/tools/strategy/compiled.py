"""A strategy that has been checked against a dataset and is ready to run, and its fingerprint."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from alphasieve.schemas.errors import ConfigParseError
from alphasieve.schemas.keys import Verbatim, digest, key_text, model_part
from alphasieve.schemas.strategy import Rebalance, StrategyConfig
from alphasieve.schemas.timeframe import Timeframe
from alphasieve.tools.data.market import Market
from alphasieve.tools.formulas import (
    FUNCTIONS,
    Group,
    fields_in,
    groups_in,
    symbols_in,
    timeframes_in,
)
from alphasieve.tools.formulas.groups import group_codes
from alphasieve.tools.formulas.market_value import MARKET_VALUE, uses_profile_shares
from alphasieve.tools.formulas.terms import Call, Constant, Field, Parameter, Supplied, Term, Text
from alphasieve.tools.strategy.axes import Axis, Number, axes_of, defaults_of, grid_excess

ENDINGS = ("stop_loss", "take_profit", "trailing_stop", "max_holding_bars")
"""With any of these, a position outlasts its entry condition."""

_COMMUTATIVE = {"and", "or", "add", "mul", "eq", "ne"}
_MIRRORED = {"gt": "lt", "ge": "le", "crosses_above": "crosses_below"}


@dataclass(frozen=True)
class CompiledStrategy:
    config: StrategyConfig
    symbols: tuple[str, ...]
    """The symbols that are traded, sorted."""
    timeframe: Timeframe
    rules: Mapping[str, Term]
    """The formulas of `logic`, `portfolio` and `constraints` by key, with parameters unbound."""
    model_inputs: tuple[Term, ...] = ()
    """The model's inputs, with every parameter at its default."""
    profile_values: tuple[object, ...] = ()
    """What it reads of the profiles, which the fingerprint of the data does not cover."""
    warnings: tuple[str, ...] = ()
    """What a reader of its results should know about the data that it reads."""

    @property
    def rebalance(self) -> Rebalance | None:
        return self.config.logic.rebalance

    @cached_property
    def timeframes(self) -> tuple[Timeframe, ...]:
        """Every timeframe that the strategy reads, the finest first."""
        read = {Timeframe.parse(text) for term in self.terms for text in timeframes_in(term)}
        return tuple(sorted({self.timeframe, *read}))

    @cached_property
    def references(self) -> tuple[str, ...]:
        """The symbols that are read through `symbol()`, sorted."""
        return tuple(sorted({symbol for term in self.terms for symbol in symbols_in(term)}))

    @cached_property
    def defaults(self) -> Mapping[str, Number]:
        return defaults_of(self.config.parameters)

    @cached_property
    def axes(self) -> Mapping[str, tuple[Number, ...]]:
        """The values of each ranged parameter. The grid is their product, the last one fastest.

        A grid too large to sweep is refused here, so that the defaults can still be run.
        """
        if excess := grid_excess(self.config):
            raise ConfigParseError(excess)
        return {name: axis.values() for name, axis in axes_of(self.config.parameters).items()}

    @cached_property
    def fingerprint(self) -> str:
        """A hash that is equal for strategies that differ only in names, spacing and order."""
        inputs = {f"input {at}": term for at, term in enumerate(self.model_inputs)}
        model = self.config.model and model_part(self.config.model)
        settings = self.symbols, str(self.timeframe), self.rebalance, model, *self.profile_values
        axes = axes_of(self.config.parameters)
        return _fingerprint({**self.rules, **inputs}, self.defaults, axes, settings)

    @property
    def terms(self) -> tuple[Term, ...]:
        """The rules and the model's inputs."""
        return (*self.rules.values(), *self.model_inputs)


def profile_values(strategy: CompiledStrategy, market: Market) -> tuple[object, ...]:
    """Collect the groups and the share counts that a strategy's results depend on.

    A group counts by its members alone, so renaming a sector changes nothing.
    """
    symbols = sorted({*strategy.symbols, *strategy.references})
    groups = sorted(frozenset().union(*map(groups_in, strategy.terms)))
    values: list[object] = [(name, group_codes(market, name, symbols).tolist()) for name in groups]
    reads_value = any(MARKET_VALUE in fields_in(term) for term in strategy.terms)
    if reads_value and uses_profile_shares(market):
        values.append((MARKET_VALUE, [market.profile_shares(symbol) for symbol in symbols]))
    return tuple(values)


def _fingerprint(
    terms: Mapping[str, Term],
    defaults: Mapping[str, Number],
    axes: Mapping[str, Axis],
    settings: object,
) -> str:
    """Hash what some formulas compute. `settings` is all else that matters, as plain values.

    The hash is part of stored keys, so nothing that it is made from may change.
    """

    def spell(term: Term) -> tuple[str, list[str]]:
        """Write a term without the names of its ranged parameters, and list those names."""
        if isinstance(term, Parameter) and term.name in axes:
            axis = axes[term.name]
            ends = map(_fraction, (axis.lowest, axis.highest, axis.step))
            return key_text((float(defaults[term.name]), *ends)), [term.name]
        if isinstance(term, Parameter):
            term = Constant(float(defaults[term.name]))
        if not isinstance(term, Call):
            return _leaf(term), []
        parts = [spell(operand) for operand in _operands(term)]
        if term.function in _COMMUTATIVE:
            parts.sort(key=lambda part: part[0])
        elif (function := FUNCTIONS[term.function]).repeats:
            first = len(function.arguments) - 1
            parts[first:] = sorted(parts[first:], key=lambda part: part[0])
        elif term.function in _MIRRORED:
            parts.reverse()
        text = f"{_MIRRORED.get(term.function, term.function)}({','.join(p[0] for p in parts)})"
        return text, [name for _, names in parts for name in names]

    spelt = {key: spell(term) for key, term in sorted(terms.items())}
    uses = [name for _, names in spelt.values() for name in names]
    sharing = [uses.index(name) for name in uses]
    return digest([(key, text) for key, (text, _) in spelt.items()], sharing, settings)


def _leaf(term: Constant | Text | Field | Group | Supplied) -> str:
    """These words are part of stored keys, so they stay even if the classes are renamed."""
    match term:
        case Constant():
            return f"Constant(value={key_text(term.value)})"
        case Text():
            return f"Text(value={key_text(term.value)})"
        case Field():
            return f"Field(name={key_text(term.name)})"
        case Group():
            return f"Group(name={key_text(term.name)})"
        case Supplied():
            return f"Supplied(name={key_text(term.name)})"


def _fraction(number: Fraction) -> Verbatim:
    return Verbatim(f"Fraction({number.numerator}, {number.denominator})")


def _operands(call: Call) -> Iterator[Term]:
    """The arguments, with a chain of `and` or of `or` laid flat."""
    is_chain = call.function in ("and", "or")
    for argument in call.arguments:
        if is_chain and isinstance(argument, Call) and argument.function == call.function:
            yield from _operands(argument)
        else:
            yield argument
