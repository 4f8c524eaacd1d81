"""The keys under which things are stored, and by which they are known again.

A key that changes breaks users' stores: a run cannot be resumed, and a trial counts twice. So no
key depends on the name of a class or on how a library prints it. Each is a hash of plain values,
written out here in the form that the first release gave them. `tests/schemas/test_keys.py` holds
their values.
"""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from pydantic_core import to_json

if TYPE_CHECKING:
    from alphasieve.schemas.backtest import Costs
    from alphasieve.schemas.competition import Rules, TreeSpec
    from alphasieve.schemas.model import ModelSpec, NetworkSpec
    from alphasieve.schemas.record import Record
    from alphasieve.schemas.seal import Split

# The fields that records had in the first release. Never change these lists. A later field enters
# a key only when it is not at its default, so adding one changes no stored key.
_COSTS = (
    "source fee_bps slippage_bps sales_tax_bps spread_share rollover_bps borrow_rate financing_rate"
)
_SPLIT = "validation_start holdout_start"
_NETWORK = (
    "kind hidden lookback seeds epochs epoch_rows patience batch_size learning_rate weight_decay"
)
_LABEL = "kind horizon threshold cross_sectional"
_TREES = "kind rounds leaves leaf_rows learning_rate input_share"
_RULES = "target metric group time"


MINED_PREFIX = "mined_"


@dataclass(frozen=True)
class Verbatim:
    """Text that enters a key as it is, without quotes."""

    text: str


def key_text(value: object) -> str:
    """Plain values as text. Anything else is refused, since its text could change."""
    if isinstance(value, Verbatim):
        return value.text
    if value is None or type(value) in (bool, int, float, str, bytes):
        return repr(value)
    if isinstance(value, list):
        return f"[{', '.join(map(key_text, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(key_text, value))}{',' if len(value) == 1 else ''})"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key_text(k)}: {key_text(v)}' for k, v in value.items())}}}"
    raise TypeError(f"A {type(value).__name__} cannot be part of a key. Give its plain values.")


def full_digest(*parts: object) -> str:
    """The SHA-256 of plain values."""
    return hashlib.sha256(key_text(parts).encode()).hexdigest()


def digest(*parts: object) -> str:
    """A short key that is equal for equal plain values."""
    return full_digest(*parts)[:16]


def trading_scenario_key(engine: str, research_hash: str, split: "Split", costs: "Costs") -> str:
    """Equal for scenarios in which one strategy gives the same results."""
    return digest(engine, research_hash, _json(_fields(split, _SPLIT, "json")), _costs(costs))


def table_scenario_key(engine: str, research_hash: str) -> str:
    return digest(engine, research_hash)


def market_seal_key(symbols: Sequence[str], start: datetime, end: datetime) -> str:
    return digest(tuple(symbols), _instant(start), _instant(end))


def unsealed_use_key(symbols: Sequence[str], start: datetime) -> str:
    """It stays the same when later bars are added."""
    return digest("unsealed", tuple(symbols), _instant(start))


def row_seal_key(columns: Sequence[str], sketch: Sequence[str]) -> str:
    return digest(list(columns), tuple(sketch))


def research_trial_key(seal: str, scenario: str, strategy: str, seed: int | None) -> str:
    """`strategy` is its fingerprint. `seed` is `None` unless training draws random numbers."""
    return digest(seal, (scenario, strategy, seed))


def manual_trial_key(
    seal: str, command: str, market: str, strategy: str, costs: "Costs", seed: int | None
) -> str:
    """For a `backtest` or a `sweep`. `market` and `strategy` are their fingerprints."""
    return digest(seal, (command, market, strategy, _costs(costs), seed))


def factor_trial_key(seal: str, market: str, formula: str, timeframe: str, horizon: int) -> str:
    return digest(seal, ("factor", market, formula, timeframe, horizon))


def mining_trial_key(seal: str, scenario: str, seed: int, pool: str, work: list[str]) -> str:
    """For one step of the miner. `pool` is the pool before it, and `work` what it was given."""
    return digest(seal, ("mining", scenario, seed, pool, work))


def mined_name(formula: str) -> str:
    """The same formula has the same name on any data and in any store."""
    return f"{MINED_PREFIX}{digest(formula)[:8]}"


def reservation_key(scenario: str, strategy: str) -> str:
    """`strategy` is its fingerprint."""
    return digest(scenario, strategy)


def hypothesis_key(seal: str, statement: str) -> str:
    """Letter case, spacing and a full stop make no difference."""
    return digest(seal, statement.casefold().rstrip(". ").split())


def model_part(model: "ModelSpec") -> str:
    """A strategy's `model` block as part of its fingerprint. Its inputs are counted apart."""
    fields = _fields(model, f"{_NETWORK} label refit_every", "json")
    del fields["inputs"]
    for name in ("ridge", "trees"):
        if fields.pop(name, None) and (settings := _fields(getattr(model, name), "", "json")):
            fields[name] = settings
    return _json(fields | {"label": _fields(model.label, _LABEL, "json")})


def learner_part(model: "NetworkSpec | TreeSpec") -> Verbatim:
    """The model of a competition's design, as part of its fingerprint."""
    name, fields = ("TreeSpec", _TREES) if model.kind == "trees" else ("NetworkSpec", _NETWORK)
    return _call(name, _fields(model, fields))


def rules_part(rules: "Rules") -> Verbatim:
    """A competition's rules, as part of the hash of its research data."""
    return _call("Rules", _fields(rules, _RULES))


def _costs(costs: "Costs") -> Verbatim:
    return _call("Costs", _fields(costs, _COSTS))


def _fields(record: "Record", first_release: str, mode: str = "python") -> dict[str, Any]:
    values = record.model_dump(mode=mode)
    later = sorted(record.model_dump(exclude_defaults=True))
    return {name: values[name] for name in (*first_release.split(), *later)}


def _call(name: str, fields: Mapping[str, object]) -> Verbatim:
    return Verbatim(f"{name}({', '.join(f'{k}={key_text(v)}' for k, v in fields.items())})")


def _json(fields: Mapping[str, object]) -> str:
    return to_json(fields).decode()


def _instant(instant: datetime) -> Verbatim:
    at = instant.astimezone(UTC)
    numbers = [at.year, at.month, at.day, at.hour, at.minute, at.second, at.microsecond]
    while len(numbers) > 5 and not numbers[-1]:
        numbers.pop()
    written = ", ".join(map(str, numbers))
    return Verbatim(f"datetime.datetime({written}, tzinfo=datetime.timezone.utc)")
