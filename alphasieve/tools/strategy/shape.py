"""The checks that need neither the formulas nor the data: keys, types, and what goes together."""

import copy
import keyword
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from alphasieve.schemas.model import LabelSpec, ModelSpec, RidgeSettings, TreeSettings
from alphasieve.schemas.strategy import (
    Constraints,
    Logic,
    ParameterSpec,
    Portfolio,
    RequiredField,
    StrategyConfig,
)
from alphasieve.tools.strategy.axes import declared_whole
from alphasieve.tools.strategy.faults import Fault, KeyPath, shown
from alphasieve.tools.text import closest, did_you_mean

PREDICTION = "prediction"

RULE_SECTIONS = ("logic", "portfolio", "constraints")

_RANK_KEYS = ("top", "bottom", "keep_within")
_PORTFOLIO_KEYS = ("rank_by", "weight", "filter", *_RANK_KEYS, "rebalance")
_HOLDING_TIMES = ("min_holding_days", "max_holding_bars")
_RESERVED = {"and", "or", "not", "true", "false"}
_COSTS_AND_DATES = {
    "fee", "fees", "fee_bps", "slippage", "slippage_bps", "commission", "costs", "capital",
    "start", "end", "start_date", "end_date",
}  # fmt: skip

# By the first key of their path and its length.
_SECTIONS: dict[tuple[str | int, int], type[BaseModel]] = {
    ("logic", 1): Logic,
    ("portfolio", 1): Portfolio,
    ("constraints", 1): Constraints,
    ("parameters", 2): ParameterSpec,
    ("required_fields", 2): RequiredField,
    ("model", 1): ModelSpec,
}
_MODEL_SECTIONS: dict[str | int, type[BaseModel]] = {
    "label": LabelSpec,
    "ridge": RidgeSettings,
    "trees": TreeSettings,
}
_EXPECTED = {
    "string_type": "it must be text",
    "tuple_type": "it must be a list",
    "dict_type": "it must be a mapping of keys to values",
    "model_type": "it must be a mapping of keys to values",
}
_SALVAGE_ROUNDS = 6


def read_config(data: Any) -> tuple[StrategyConfig | None, list[Fault]]:
    """Return the config and its faults.

    The parts at fault are left out of the config, so that the rest can still be checked. The
    config is `None` if nothing could be kept.
    """
    if not isinstance(data, Mapping):
        message = f"A strategy is a mapping with `name` and `logic`, not {shown(data)}."
        return None, [Fault("invalid_value", message)]
    faults: list[Fault] = []
    kept = dict(data)
    for _ in range(_SALVAGE_ROUNDS):
        try:
            config = StrategyConfig.model_validate(kept)
        except ValidationError as error:
            details = error.errors(include_url=False)
            if not faults:
                faults, kept = [_fault(detail) for detail in details], copy.deepcopy(kept)
            for detail in reversed(details):
                _drop(kept, detail["loc"])
            kept = {"name": "unnamed", "logic": {}} | kept
        else:
            found = [*_logic(config), *_parameters(config), *_names(config), *_symbols(config)]
            # What was dropped is not also missing.
            damaged = {fault.path[:1] for fault in faults}
            return config, faults + [
                f for f in found if f.kind != "missing_key" or f.path[:1] not in damaged
            ]
    return None, faults


def _drop(data: Any, path: KeyPath) -> None:
    """Remove what a path leads to, or the nearest thing above it. A list goes as a whole."""
    child = data.get(path[0]) if path and isinstance(data, dict) else None
    if isinstance(child, dict) and len(path) > 1 and path[1] in child:
        _drop(child, path[1:])
    elif path and isinstance(data, dict):
        data.pop(path[0], None)


def _fault(detail: ErrorDetails) -> Fault:
    path = detail["loc"]
    key = str(path[-1]) if path else ""
    if detail["type"] == "extra_forbidden":
        return _unknown_key(path)
    if detail["type"] == "missing":
        return Fault("missing_key", f"The key {key!r} is missing. Add it.", path, name=key)
    rule = _EXPECTED.get(detail["type"]) or detail["msg"].removeprefix("Value error, ")
    rule = rule.replace("Input should", "it must").rstrip(".")
    message = f"{shown(detail['input'])} is not valid: {rule[:1].lower()}{rule[1:]}."
    if detail["input"] is None:
        message = f"The value is empty: {rule}."
    return Fault("invalid_value", message, path)


def _unknown_key(path: KeyPath) -> Fault:
    key = str(path[-1])
    section = _SECTIONS.get((path[0], len(path) - 1), StrategyConfig)
    if path[0] == "model" and len(path) > 2:
        section = _MODEL_SECTIONS[path[1]]
    suggestions = closest(key, section.model_fields)
    homes = [name for name in RULE_SECTIONS if key in _SECTIONS[name, 1].model_fields]
    if section is ModelSpec:
        homes += [str(name) for name, own in _MODEL_SECTIONS.items() if key in own.model_fields]
    if homes:
        advice, suggestions = f" It belongs under `{homes[0]}`.", (f"{homes[0]}.{key}",)
    elif key in StrategyConfig.model_fields:
        advice, suggestions = " It belongs at the top level, with no indentation.", ()
    elif key in _COSTS_AND_DATES:
        advice, suggestions = " A strategy sets neither its costs nor its dates.", ()
    else:
        advice = did_you_mean(suggestions) or f" Use {', '.join(section.model_fields)}."
    message = f"Unknown key {shown(key)}.{advice}"
    return Fault("unknown_key", message, path, name=key, suggestions=suggestions, on_key=True)


def _logic(config: StrategyConfig) -> Iterator[Fault]:
    given = config.logic.model_dump(exclude_none=True)

    def needs(key: str, *others: str) -> Iterator[Fault]:
        if key in given and given.keys().isdisjoint(others):
            message = f"`{key}` needs {' or '.join(f'`{other}`' for other in others)} beside it."
            yield Fault("missing_key", message, ("logic", key), name=others[0], on_key=True)

    def conflict(section: str, key: str, message: str) -> Fault:
        return Fault("conflict", message, (section, key), name=key, on_key=True)

    if given.keys().isdisjoint(("entry", "short_entry", "rank_by", "weight")):
        message = "Nothing would be traded. Give `entry`, `short_entry`, `rank_by` or `weight`."
        yield Fault("missing_key", message, ("logic",), name="entry", on_key=True)
    elif "rank_by" in given or given.keys().isdisjoint(("entry", "short_entry")):
        kind = "rank_by" if "rank_by" in given else "weight"
        yield from needs("rank_by", "top", "bottom")
        yield from needs(kind, "rebalance")
        for key in _RANK_KEYS:
            yield from needs(key, "rank_by")
        for key in [key for key in given if key not in _PORTFOLIO_KEYS]:
            message = (
                f"A portfolio with `{kind}` has no `{key}`. Use `filter` to leave symbols out."
            )
            yield conflict("logic", key, message)
        for key in [key for key in _HOLDING_TIMES if getattr(config.constraints, key) is not None]:
            message = (
                f"A portfolio holds a symbol from one rebalance to another, so it cannot keep to "
                f"`{key}`. Remove it, or write `entry` and `exit` with rank()."
            )
            yield conflict("constraints", key, message)
    else:
        for side in ("", "short_"):
            for key in ("exit", "entry_stop", "entry_limit"):
                yield from needs(side + key, f"{side}entry")
            if {f"{side}entry_stop", f"{side}entry_limit"} <= given.keys():
                message = f"An entry has one price. Remove this or `{side}entry_stop`."
                yield conflict("logic", f"{side}entry_limit", message)
        advice = "Remove it, or use `rank_by` or `weight` in place of the entries."
        misplaced = [("logic", key) for key in _PORTFOLIO_KEYS if key in given]
        misplaced += [("portfolio", key) for key, value in config.portfolio if value is not None]
        for section, key in misplaced:
            yield conflict(section, key, f"`{key}` belongs to a portfolio. {advice}")


def _parameters(config: StrategyConfig) -> Iterator[Fault]:
    for name, spec in config.parameters.items():
        if isinstance(spec, ParameterSpec):
            for kind, key, message in _parameter(spec):
                yield Fault(kind, message, ("parameters", name, key), name=name)


def _parameter(spec: ParameterSpec) -> Iterator[tuple[str, str, str]]:
    if spec.range:
        low, high = spec.range
        if low > high:
            yield "invalid_value", "range", f"The range runs backwards. Write [{high}, {low}]."
        elif not low <= spec.default <= high:
            yield (
                "out_of_range",
                "default",
                f"The default, {spec.default}, is outside the range [{low}, {high}]. "
                "Move it, or widen the range.",
            )
    if spec.step is not None and spec.step <= 0:
        yield "invalid_value", "step", f"The step is {spec.step}. Make it more than 0."
    elif spec.step is not None and not spec.range:
        yield "missing_key", "step", "`step` needs a `range` beside it."
    numbers = (spec.default, *(spec.range or ()), spec.step or 0)
    if declared_whole(spec) and (fractions := [number for number in numbers if number % 1]):
        yield "invalid_value", "type", f"{fractions[0]} is not whole. Round it, or use float."


def _names(config: StrategyConfig) -> Iterator[Fault]:
    named: list[tuple[str, KeyPath, str]] = [
        *(
            (entry.alias, ("required_fields", at, "alias"), "an alias")
            for at, entry in enumerate(config.required_fields)
            if entry.alias
        ),
        *((name, ("parameters", name), "a parameter") for name in config.parameters),
        *((name, ("features", name), "a feature") for name in config.features),
    ]
    taken = {PREDICTION: "the model's output"} if config.model else {}
    for name, path, role in named:
        kind, message = "invalid_name", None
        if not name.isidentifier() or name != unicodedata.normalize("NFKC", name):
            message = f"{shown(name)} cannot be {role}. Use letters, digits and _, a letter first."
        elif keyword.iskeyword(name) or name.lower() in _RESERVED:
            message = f"{name!r} is a reserved word, so it cannot be {role}. Rename it."
        elif name in taken:
            kind, message = "duplicate_key", f"{name!r} is already {taken[name]}. Rename one."
        if message:
            yield Fault(kind, message, path, name=name, on_key=path[-1] == name)
        taken.setdefault(name, role)


def _symbols(config: StrategyConfig) -> Iterator[Fault]:
    for symbol, count in Counter(config.symbols or ()).items():
        if count > 1:
            message = f"{symbol} is listed {count} times. List it once."
            yield Fault("duplicate_key", message, ("symbols",), name=symbol)
