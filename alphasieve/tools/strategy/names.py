"""The names that one strategy's formulas may use."""

from collections.abc import Iterator, Mapping
from typing import Any

from alphasieve.schemas.strategy import StrategyConfig
from alphasieve.tools.formulas import Scope
from alphasieve.tools.formulas.groups import not_a_number
from alphasieve.tools.formulas.market_value import MARKET_VALUE
from alphasieve.tools.strategy.faults import Fault, KeyPath, shown
from alphasieve.tools.strategy.manifest import DataFieldManifest
from alphasieve.tools.strategy.shape import PREDICTION
from alphasieve.tools.text import did_you_mean

COMMON_FEATURES = {
    "short_ma": ("sma", "short_window"),
    "long_ma": ("sma", "long_window"),
    "momentum": ("returns", "momentum_period"),
}
"""Features that need no definition: a function of the close, and the parameter that it takes."""


def own_names(config: StrategyConfig) -> set[str]:
    aliases = [entry.alias for entry in config.required_fields if entry.alias]
    return {*aliases, *config.parameters, *config.features}


def written_names(data: Mapping[str, Any]) -> set[str]:
    """Every name that the author may have meant to define, even in a broken section."""
    names: set[Any] = {PREDICTION} if data.get("model") else set()
    for key, section in data.items():
        if isinstance(section, dict) and key not in (
            "logic",
            "portfolio",
            "constraints",
            "model",
            "metadata",
        ):
            names.update(section)
        elif isinstance(section, list | tuple):
            names.update(str(e["alias"]) for e in section if isinstance(e, dict) and "alias" in e)
    names.update(name for name, (_, parameter) in COMMON_FEATURES.items() if parameter in names)
    return {name for name in names if isinstance(name, str)}


def scope_of(config: StrategyConfig, manifest: DataFieldManifest) -> Scope:
    """The file's own names hide the data's, so a column added later cannot change a strategy."""
    known, own = manifest.names(), own_names(config)
    common = {
        name: f"{function}(close, {parameter})"
        for name, (function, parameter) in COMMON_FEATURES.items()
        if parameter in config.parameters and name not in own
    }
    # An alias of a missing field is reported where it is declared, not at each use.
    aliases = {e.alias: known.get(e.field, e.field) for e in config.required_fields if e.alias}
    return Scope(
        fields=known | aliases,
        parameters=tuple(config.parameters),
        features=config.features | common,
        supplied=(PREDICTION,) if config.model else (),
        groups=manifest.group_names(),
    )


def missing_fields(config: StrategyConfig, manifest: DataFieldManifest) -> Iterator[Fault]:
    for at, entry in enumerate(config.required_fields):
        if not manifest.get_field(entry.field):
            path = ("required_fields", at, "field")
            yield unknown_field(entry.field, manifest, path, (0, len(entry.field)))


def unknown_field(
    name: str,
    manifest: DataFieldManifest,
    path: KeyPath = (),
    span: tuple[int, int] | None = None,
    others: tuple[str, ...] = (),
) -> Fault:
    """Describe an unknown name. `others` are the strategy's own names that resemble it."""
    if name in manifest.group_names():
        return Fault("unknown_field", not_a_number(name), path, span, name)
    suggestions = tuple(dict.fromkeys([*others, *manifest.validate_field(name).suggestions]))[:3]
    advice = did_you_mean(suggestions) or " Check the list of fields for its name."
    table, _, indicator = name.partition(":")
    if name in COMMON_FEATURES:
        advice = f" Define it, or add the parameter {COMMON_FEATURES[name][1]!r}."
        suggestions = (COMMON_FEATURES[name][1],)
    elif name == PREDICTION:
        advice, suggestions = " It is the output of a `model`: add one.", ()
    elif table.startswith("technical") and indicator:
        advice = " Indicators are functions, not fields: write rsi(close, 14) and the like."
        suggestions = ()
    elif manifest.dataset and DataFieldManifest().names().get(name) == MARKET_VALUE:
        advice = " Add a market_value or total_shares column, or profiles that have `shares`."
    elif manifest.dataset and DataFieldManifest().get_field(name):
        advice = f" Add data that has it, or use other data.{advice}"
    where = f"in {manifest.dataset}" if manifest.dataset else "among the standard ones"
    message = f"There is no field {shown(name)} {where}.{advice}"
    return Fault("unknown_field", message, path, span, name, suggestions)
