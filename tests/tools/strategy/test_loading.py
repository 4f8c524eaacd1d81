import codecs
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alphasieve.schemas.errors import ConfigParseError
from alphasieve.schemas.strategy import StrategyConfig
from alphasieve.tools.strategy import dump_strategy, load_strategy

CLEAN = """\
name: trend
description: 趨勢策略
symbols: [EURUSD, GBPUSD]
required_fields:
  - {field: "price:收盤價", alias: px}
parameters:
  window: {default: 50, range: [20, 200], step: 10}
  floor: 30
model:
  kind: mlp
  inputs: ["rsi(close, 14)", "zscore(close, 20)"]
  label: {kind: forward_return, horizon: 12}
logic:
  entry: px > sma(px, window)
constraints:
  stop_loss: 0.02
metadata:
  revision: 3
  tags: [a, 1e-3]
"""


def loaded(extra):
    return load_strategy(f"name: x\nlogic: {{entry: close > open}}\n{extra}\n")


def as_json(**options):
    return json.dumps(load_strategy(CLEAN).model_dump(mode="json"), **options)


@pytest.mark.parametrize(
    "save",
    [
        lambda: CLEAN.encode("utf-8-sig"),
        lambda: CLEAN.replace("\n", "\r\n").encode(),
        lambda: CLEAN.replace("\n", "\r").encode(),
        lambda: CLEAN.replace("\n  ", "\n\t").replace(": ", ":\t").encode(),
        lambda: CLEAN.encode("utf-16"),
        lambda: codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
        lambda: "# café\n".encode("cp1252") + CLEAN.encode(),
        lambda: f"---\n{CLEAN}---\n".encode(),
        lambda: f"```yaml\n{CLEAN}```\n".replace(" ", "\xa0").encode(),
        lambda: as_json(indent="\t").encode(),
        lambda: as_json(separators=(",", ":"), ensure_ascii=False).encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(save, tmp_path):
    (tmp_path / "s.txt").write_bytes(save())
    assert load_strategy(tmp_path / "s.txt") == load_strategy(CLEAN)


def test_a_value_in_another_encoding_is_refused_in_its_place(tmp_path):
    (tmp_path / "s.yaml").write_bytes(CLEAN.encode("big5"))
    with pytest.raises(ConfigParseError, match=r"line 2, column \d+: This is not UTF-8"):
        load_strategy(tmp_path / "s.yaml")


@pytest.mark.parametrize(
    ("written", "symbols"),
    [
        ("[0050, NO, ON, 2330, TRUE, NULL, 1.50]", "0050 NO ON 2330 TRUE NULL 1.50"),
        ("0050", "0050"),
        ("EURUSD, GBPUSD", "EURUSD GBPUSD"),
    ],
)
def test_symbols_stay_text(written, symbols):
    assert loaded(f"symbols: {written}").symbols == tuple(symbols.split())


@pytest.mark.parametrize(
    ("written", "value"),
    [("1e-3", 0.001), ("2%", 0.02), ("0.7 %", 0.007), (".5", 0.5), ('"0.02"', 0.02), ("w", "w")],
)
def test_a_stop_as_people_write_it(written, value):
    assert loaded(f"constraints:\n  stop_loss: {written}").constraints.stop_loss == value


def test_a_leading_zero_is_not_octal():
    assert loaded("parameters: {w: 010}").parameters == {"w": 10}


def test_numpy_numbers_and_numeric_symbols_in_a_mapping():
    config = load_strategy(
        {"name": 7, "symbols": [2330], "parameters": {"w": np.int64(5)}, "logic": {"entry": True}}
    )
    assert (config.name, config.symbols, config.logic.entry) == ("7", ("2330",), "True")
    assert type(config.parameters["w"]) is int


def test_empty_sections_and_merged_anchors():
    config = loaded(
        "features:\nconstraints:\nrequired_fields:\nparameters:\n"
        "  a: &a {default: 5, range: [1, 9]}\n  b: {<<: *a, default: 7}"
    )
    assert (config.parameters["b"].default, config.parameters["b"].range) == (7, (1, 9))


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ("name: y", "line 3, column 1, name: The key 'name' is given twice"),
        ("featurs: {}", "Did you mean 'features'"),
        ("stop_loss: 0.02", "belongs under `constraints`"),
        ("fee_bps: 3", "neither its costs nor its dates"),
        ("version: 2", "reads strategy files of version 1"),
        ("timeframe: 1M", "line 3, column 12, timeframe: '1M' is not valid"),
        ("symbols: []", "leave the key out"),
        ("symbols: [A, A]", "A is listed 2 times"),
        ("constraints:\n  stop_loss: 0,02", "decimal point"),
        ("parameters: {w: 2%}", "percent sign is ambiguous"),
        ("parameters: {w: true}", "must be a number"),
        ("parameters: {w: 1e999}", "finite"),
        ("parameters: {w: [1, 9]}", "range: "),
        ("parameters: {w: {default: 1, range: [2, 9]}}", "default, 1, is outside the range"),
        ("parameters: {w: {default: 3, range: [9, 2]}}", "backwards"),
        ("parameters: {w: {default: 3, range: [1, 9, 2]}}", "`step`"),
        ("parameters: {w: {default: 3, range: [1, 9], step: 0}}", "more than 0"),
        ("parameters: {w: {default: 2.5, type: int}}", "2.5 is not whole"),
        ("parameters: {w: {default: 3, rnage: [1, 9]}}", "Did you mean 'range'"),
        ("parameters: {w: 1}\nfeatures: {w: close}", "already a parameter"),
        ("features: {my feature: close}", "cannot be a feature"),
        ("features: {AND: close}", "reserved"),
        ("features:\n  a: !close", "write `not`"),
        ("features: {a: 'close}", "line 3, column 15: This is not valid YAML"),
        ("model: {inputs: [close], label: {horizn: 3}}", "Did you mean 'horizon'"),
        ("model: {inputs: [rsi(close, 14)]}", "Put this one in quotes"),
        ("---\nname: y", "second document"),
        ("metadata: &a {b: *a}", "No finished &a"),
        ("metadata: " + "[" * 5_000, "Nesting is limited"),
    ],
)
def test_a_fault_of_shape_is_named(extra, message):
    with pytest.raises(ConfigParseError, match="has an error") as caught:
        loaded(extra)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("logic", "message"),
    [
        ({}, "Nothing would be traded"),
        ({"short_entry": "a", "exit": "a"}, "`exit` needs `entry`"),
        ({"rank_by": "a", "rebalance": "Weekly"}, "`top` or `bottom`"),
        ({"rank_by": "a", "top": 3}, "needs `rebalance`"),
        ({"rank_by": "a", "top": 3, "rebalance": "daily", "entry": "a"}, "has no `entry`"),
        ({"entry": "a", "filter": "a"}, "belongs to a portfolio"),
    ],
)
def test_logic_that_does_not_go_together(logic, message):
    with pytest.raises(ConfigParseError, match=message):
        load_strategy({"name": "x", "logic": logic})


def test_a_portfolio_has_a_size_and_stops_but_no_holding_time():
    portfolio = {"name": "x", "logic": {"rank_by": "close", "top": 3, "rebalance": "daily"}}
    assert load_strategy(portfolio | {"constraints": {"max_position_size": 0.1, "stop_loss": 0.1}})
    with pytest.raises(ConfigParseError, match="cannot keep to `max_holding_bars`"):
        load_strategy(portfolio | {"constraints": {"max_holding_bars": 5}})


def test_aliases_that_blow_up_are_refused():
    levels = [f"  a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12)]
    with pytest.raises(ConfigParseError, match="aliases expanded"):
        loaded("\n".join(["metadata:", "  a0: &a0 [x]", *levels]))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("s.yaml", b"#" * 300_000, "larger than 256 KiB"),
        ("s.yaml", b"", "empty"),
        ("s.yaml", b"time,close\n1,2\n", "is a mapping with"),
        ("s.yaml", bytes(range(256)), "not text|control character"),
        ("s.py", b"print(1)", "scripts are never run"),
        ("s.yaml", None, "cannot be read"),
    ],
    ids=["large", "empty", "table", "binary", "script", "missing"],
)
def test_a_file_that_is_no_strategy(name, content, message, tmp_path):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(ConfigParseError, match=message):
        load_strategy(tmp_path / name)


AWKWARD = st.sampled_from(
    ["0050", "1e-3", "1e3", "NO", "null", "tRue", "a: b", "a\tb", "a\xa0b", "<<", "5."]
)
TEXT = AWKWARD | st.text(min_size=1, max_size=12)
NUMBER = st.integers(-99, 99) | st.floats(-1e6, 1e6)


@settings(max_examples=40)
@given(TEXT, TEXT, NUMBER, st.dictionaries(TEXT, TEXT | NUMBER | st.booleans() | st.none()))
def test_a_config_comes_back_equal_from_yaml_and_from_json(name, symbol, number, metadata):
    config = load_strategy(
        load_strategy(CLEAN).model_dump()
        | {"name": name, "symbols": [symbol], "parameters": {"a": number}, "metadata": metadata}
        | {"constraints": {"take_profit": "250%", "stop_loss": "2%"}}
    )
    assert load_strategy(dump_strategy(config)) == config
    assert StrategyConfig.model_validate_json(config.model_dump_json()) == config
