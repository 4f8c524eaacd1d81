"""Rendering a recipe as a strategy file, and as a claim in words."""

import json
import math
import re
from string import Template
from typing import Any

from alphasieve.schemas.strategy import TRAINED_SIZE, StrategyConfig
from alphasieve.tools.search.patterns import PATTERNS, WINDOWS
from alphasieve.tools.search.recipe import Clause, ModelChoice, Recipe, Steps, numbered
from alphasieve.tools.search.space import SearchSpace, family, is_fine

_MEMORY = 100
_REFITS = 6
_MOST_SYMBOLS_AT_EQUAL_SIZE = 20
_HORIZONS = {
    "short": " over a few bars",
    "medium": " over tens of bars",
    "long": " over many bars",
    None: "",
}


def render_strategy(recipe: Recipe, space: SearchSpace) -> StrategyConfig:
    draft: dict[str, Any] = {
        "name": _name(recipe, space),
        "type": family(recipe),
        "description": render_claim(recipe),
        "symbols": recipe.symbols or None,
        "timeframe": recipe.timeframes[0],
        "parameters": {name: _parameter(axis) for name, axis in recipe.axes.items()},
    }
    if recipe.learner:
        draft["model"] = _model(recipe, recipe.learner, space)
    if recipe.rebalance:
        return StrategyConfig.model_validate(draft | _portfolio(recipe, space))
    if recipe.learner:
        features = {"conviction": f"zscore(prediction, {_memory(recipe, space)})"}
        signals = {"long": "conviction > level", "short": "conviction < -level"}
    else:
        features, signals = _signals(recipe, space)
    logic = {}
    for side, prefix in (("long", ""), ("short", "short_")):
        if side in signals and recipe.side in (side, "both"):
            features[f"go_{side}"] = signals[side]
            logic[f"{prefix}entry"] = f"go_{side}"
            held = f"bars_since(go_{side}) >= hold" if "hold" in recipe.axes else f"not go_{side}"
            logic[f"{prefix}exit"] = held
    constraints: dict[str, object] = {
        "stop_loss": space.brief.stop_loss,
        "take_profit": space.brief.take_profit,
    }
    if (count := len(recipe.symbols or space.symbols)) > _MOST_SYMBOLS_AT_EQUAL_SIZE:
        draft["parameters"][TRAINED_SIZE] = float(f"{1 / count:.2g}")
        constraints["max_position_size"] = TRAINED_SIZE
    return StrategyConfig.model_validate(
        draft | {"features": features, "logic": logic, "constraints": constraints}
    )


def render_claim(recipe: Recipe) -> str:
    first, *conditions = recipe.clauses
    bars = f"On {' and '.join(recipe.timeframes)} bars"
    if learner := recipe.learner:
        label = learner.label.replace("_", " ")
        return f"{bars}, a model ({learner.kind}) can foresee the {learner.horizon}-bar {label}."
    if recipe.rebalance:
        fate = "lag" if first.fade else "beat"
        event = _event(first).replace("a large move", "the best return")
        return f"{bars}, the symbols with {event} go on to {fate} the others."
    if PATTERNS[first.pattern].down is None:
        fate = "fall" if first.fade else "rise"
    else:
        fate = "go the other way" if first.fade else "go the same way"
    given = "".join(
        f", {'without' if clause.fade and PATTERNS[clause.pattern].down is None else 'given'} "
        f"{_event(clause)}"
        for clause in conditions
    )
    return f"{bars}, prices {fate} after {_event(first)}{given}."


def _event(clause: Clause) -> str:
    event = Template(PATTERNS[clause.pattern].event).substitute(operand=clause.operand)
    return event + _HORIZONS[clause.scale]


def _name(recipe: Recipe, space: SearchSpace) -> str:
    if recipe.learner:
        words = [recipe.learner.kind, recipe.learner.label, str(recipe.learner.horizon)]
    else:
        first, *conditions = recipe.clauses
        words = ["fade" if first.fade else "follow", first.scale or "", first.pattern]
        words += [first.operand or "", "absolute" if first.absolute else ""]
        words += [f"{'not' if clause.fade else 'with'}_{clause.pattern}" for clause in conditions]
    words += ["ranked" if recipe.rebalance else ""]
    words += ["" if recipe.side == "both" else f"{recipe.side}_only"]
    words += recipe.symbols if len(recipe.symbols) == 1 and not space.brief.symbols else []
    return re.sub(r"\W+", "_", " ".join(words).strip()).lower()


def _parameter(axis: Steps) -> object:
    if axis.size == 1:
        return axis.low
    default = round(axis.low + axis.step * (axis.size // 2), 6)
    return {"default": default, "range": (axis.low, axis.high), "step": axis.step}


def _memory(recipe: Recipe, space: SearchSpace) -> int:
    return min(_MEMORY, space.longest_window(recipe.timeframes[-1]))


def _noise(clause: Clause, timeframe: str, recipe: Recipe, space: SearchSpace) -> str:
    environment = space.environment
    if clause.absolute and environment.bar_volatility:
        bars = environment.bars / max(1, space.bars(timeframe))
        return f"{environment.bar_volatility * math.sqrt(bars):.3g}"
    memory = "memory" if "memory" in recipe.axes else _memory(recipe, space)
    return f"std(returns(close, 1), {memory})"


def _fill(text: str, clause: Clause, position: int, **values: object) -> str:
    names = {name: numbered(name, position) for name in ("window", *PATTERNS[clause.pattern].axes)}
    quoted = json.dumps(clause.operand, ensure_ascii=False)
    return Template(text).substitute(names, operand=clause.operand, quoted=quoted, **values)


def _on(timeframe: str, measure: str, recipe: Recipe) -> str:
    return measure if timeframe == recipe.timeframes[0] else f'timeframe("{timeframe}", {measure})'


def _signals(recipe: Recipe, space: SearchSpace) -> tuple[dict[str, str], dict[str, str]]:
    """The measures as features, and the condition for each side that can trade."""
    features: dict[str, str] = {}
    parts: dict[str, list[str]] = {"long": [], "short": []}
    for position, clause in enumerate(recipe.clauses):
        pattern = PATTERNS[clause.pattern]
        for timeframe in recipe.timeframes:
            noise = _noise(clause, timeframe, recipe, space)
            measure = _fill(pattern.measure, clause, position, noise=noise)
            name = numbered(pattern.name, position)
            name += f"_{timeframe}" if len(recipe.timeframes) > 1 else ""
            features[name] = _on(timeframe, measure, recipe)
            up = _fill(pattern.up, clause, position, m=name)
            if pattern.down is not None:
                down = _fill(pattern.down, clause, position, m=name)
                conditions = (
                    {"long": down, "short": up} if clause.fade else {"long": up, "short": down}
                )
            elif position:
                conditions = dict.fromkeys(parts, f"not {up}" if clause.fade else up)
            else:
                conditions = {"short" if clause.fade else "long": up}
            parts = {s: [*parts[s], conditions[s]] for s in parts if s in conditions}
    return features, {side: " and ".join(conditions) for side, conditions in parts.items()}


def _portfolio(recipe: Recipe, space: SearchSpace) -> dict[str, Any]:
    clause, features, score = recipe.clauses[0], {}, "prediction"
    if not recipe.learner:
        measure = PATTERNS[clause.pattern].measure
        noise = _noise(clause, recipe.timeframes[0], recipe, space)
        features[clause.pattern] = _fill(measure, clause, 0, noise=noise)
        score = f"-{clause.pattern}" if clause.fade else clause.pattern
    logic = {
        "rank_by": score,
        "top": "picks",
        "bottom": "picks" if recipe.side == "both" else None,
        "rebalance": recipe.rebalance,
    }
    return {"features": features, "logic": logic}


def _model(recipe: Recipe, learner: ModelChoice, space: SearchSpace) -> dict[str, Any]:
    inputs = []
    for timeframe in recipe.timeframes:
        windows = WINDOWS[is_fine(timeframe)]
        for clause in recipe.clauses:
            pattern = PATTERNS[clause.pattern]
            noise = _noise(clause, timeframe, recipe, space)
            low, high, _ = windows[clause.scale or "short"]
            for window in (low, min((low + high) // 2, space.longest_window(timeframe))):
                measure = _fill(
                    pattern.measure, clause, 0, noise=noise, ratio=3,
                    window=max(window, pattern.least_window),
                )  # fmt: skip
                inputs.append(_on(timeframe, measure, recipe))
    refit = max(1, space.bars(recipe.timeframes[0]) // _REFITS) if learner.walk_forward else None
    return {
        "kind": learner.kind,
        "inputs": list(dict.fromkeys(inputs)),
        "label": {
            "kind": learner.label,
            "horizon": learner.horizon,
            "cross_sectional": bool(recipe.rebalance) and learner.label == "forward_return",
        },
        "refit_every": refit,
    }
