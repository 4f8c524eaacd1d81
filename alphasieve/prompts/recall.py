"""What the designer is told of earlier work, within a budget of tokens."""

import json
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import zip_longest
from typing import TypeVar

from alphasieve.prompts import render
from alphasieve.schemas.backtest import Metrics
from alphasieve.schemas.design import Strategy
from alphasieve.schemas.errors import FormulaError
from alphasieve.schemas.experiment import Experiment
from alphasieve.schemas.memory import Trace
from alphasieve.schemas.strategy import StrategyConfig
from alphasieve.tools.formulas import FUNCTIONS, Supplied, bind, fields_in, parse, unparse, walk
from alphasieve.tools.strategy.manifest import DataFieldManifest
from alphasieve.tools.strategy.names import scope_of
from alphasieve.tools.text import headline, listing, ratio

K = TypeVar("K")

RECALL_TOKENS = 4_000
_BYTES_PER_TOKEN = 3  # formulas and figures are denser than prose
_SHARES = {"experiments": 0.65, "features": 0.1, "hypotheses": 0.1, "pending": 0.15}
_MOST_OF_A_KIND = 5
_SHOWN_SYMBOLS = 8
_HYPOTHESIS_CHARACTERS = 300
_NOTES_CHARACTERS = 400


@dataclass(frozen=True)
class Recollection:
    experiments: list[str]
    labels: Mapping[str, str]
    """The id of the experiment behind each label."""
    features: Mapping[str, str]
    """Formulas that need no parameter or other feature, by name."""
    hypotheses: Mapping[str, str]
    """Each open one as it is shown, and as it is stored."""
    pending: list[str]


def recall(
    trace: Trace, brief: str | None, manifest: DataFieldManifest, hide: Callable[[str], str]
) -> Recollection:
    reasons = _chosen(trace, brief)

    def entry(position: int, label: str) -> str:
        return hide(_entry(trace.history[position], label, reasons[position], hide))

    kept = sorted(_within("experiments", {at: entry(at, "E00") for at in reasons}))
    labels = {f"E{number}": at for number, at in enumerate(kept, start=1)}
    features = _good_features(trace, manifest, hide)
    untested = sorted(
        (h for h in trace.hypotheses if h.status == "untested"),
        key=lambda h: (h.updated, h.statement),
        reverse=True,
    )
    taken = {design.idea.hypothesis for design in trace.pending}
    statements = {h.statement: hide(h.statement) for h in untested if h.statement not in taken}
    waiting = [
        d.strategy for d in reversed(trace.pending) if isinstance(d.strategy, StrategyConfig)
    ]
    pending = {at: hide(outline(strategy)) for at, strategy in enumerate(waiting)}
    offers = {name: name + formula for name, formula in features.items()}
    return Recollection(
        experiments=[entry(at, label) for label, at in labels.items()],
        labels={label: trace.history[at].id for label, at in labels.items()},
        features={name: features[name] for name in _within("features", offers)},
        hypotheses={statements[text]: text for text in _within("hypotheses", statements)},
        pending=[pending[at] for at in _within("pending", pending)],
    )


def outline(strategy: StrategyConfig, chosen: Mapping[str, float] | None = None) -> str:
    """A strategy on one line, with the values that training chose, if it has."""
    parts = strategy.model_dump(
        mode="json",
        exclude_defaults=True,
        exclude={"name", "type", "description", "metadata", "symbols"},
    )
    if chosen:
        parts["parameters"] = dict(chosen)
    symbols = listing(strategy.symbols, _SHOWN_SYMBOLS) if strategy.symbols else "all symbols"
    # A store need not keep the order of keys.
    return f"on {symbols}, {json.dumps(parts, ensure_ascii=False, sort_keys=True)}"


def plan_outline(plan: Strategy) -> str:
    """A design for a table, on one line."""
    return json.dumps(plan.model_dump(mode="json"), ensure_ascii=False, sort_keys=True)


def _chosen(trace: Trace, brief: str | None) -> dict[int, list[str]]:
    """Positions in the history with the reasons to recall them, taking each kind in turn."""
    position = {experiment.id: at for at, experiment in enumerate(trace.history)}
    latest = trace.history[::-1]
    kinds: dict[str, Iterable[Experiment]] = {
        "among the best": _good(trace),
        "recent": latest,
        "like the brief": _most_similar(latest, brief or ""),
        "rejected": [e for e in latest if e.gate_rejection_reason],
    }
    reasons: dict[int, list[str]] = {}
    for turn in list(zip_longest(*kinds.values()))[:_MOST_OF_A_KIND]:
        for reason, experiment in zip(kinds, turn, strict=True):
            if experiment:
                reasons.setdefault(position[experiment.id], []).append(reason)
    return reasons


def _most_similar(experiments: tuple[Experiment, ...], brief: str) -> list[Experiment]:
    """By the words shared with the brief, the rare ones counting most."""
    wanted = _words(brief)
    shared = [
        wanted
        & _words(f"{e.strategy_name} {e.idea.family} {e.idea.hypothesis} {outline(e.strategy)}")
        for e in experiments
    ]
    counts = Counter(word for words in shared for word in words)
    scores = [math.fsum(math.log(len(shared) / counts[w]) for w in words) for words in shared]
    order = sorted(range(len(scores)), key=lambda at: -scores[at])
    return [experiments[at] for at in order if scores[at] > 0]


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"[^\W_]{2,}", text.casefold())}


def _entry(
    experiment: Experiment, label: str, reasons: list[str], hide: Callable[[str], str]
) -> str:
    training, validation = experiment.training_result, experiment.backtest_result
    results = {"Training": _figures(training.metrics)}
    if validation:
        results["Validation"] = _figures(validation)
    if edge := experiment.research_edge:
        results["t statistic of its alpha"] = ratio(edge.t_statistic)
    return render(
        "experiment",
        hypothesis=_sentences(hide(experiment.idea.hypothesis), _HYPOTHESIS_CHARACTERS),
        notes=_sentences(hide(" ".join(experiment.assessment.observations)), _NOTES_CHARACTERS),
        label=label,
        reasons=reasons,
        experiment=experiment,
        outline=outline(experiment.strategy, training.parameters),
        results=results,
    )


def _sentences(text: str, most: int) -> str:
    """As many whole sentences as fit in some characters, and at least the first."""
    ends = [found.end() for found in re.finditer(r"[.!?](?= [A-Z`])|[。！？]|$", text)]
    return text[: max((end for end in ends if end <= most), default=ends[0])]


def _figures(metrics: Metrics) -> str:
    return f"{headline(metrics)}, alpha Sharpe {ratio(metrics.alpha_sharpe)}"


def _good(trace: Trace) -> list[Experiment]:
    """The best first. A poor one is never among them, however few the others are."""
    return [e for e in trace.ranked() if e.assessment.verdict in ("promising", "inconclusive")]


def _good_features(
    trace: Trace, manifest: DataFieldManifest, hide: Callable[[str], str]
) -> dict[str, str]:
    features: dict[str, str] = {}
    taken = {*FUNCTIONS, *manifest.names()}
    for experiment in _good(trace)[:_MOST_OF_A_KIND]:
        for written, formula in _standalone_features(experiment, manifest):
            stem = written if hide(written) == written else "feature"
            names = (stem if n == 1 else f"{stem}_{n}" for n in range(1, len(taken) + 2))
            if formula not in features.values():
                name = next(name for name in names if name not in taken)
                features[name] = formula
                taken.add(name)
    return features


def _standalone_features(
    experiment: Experiment, manifest: DataFieldManifest
) -> Iterator[tuple[str, str]]:
    scope = scope_of(experiment.strategy, manifest)
    for name, text in sorted(experiment.strategy.features.items()):
        try:
            term = bind(parse(text, scope), experiment.training_result.parameters)
        except FormulaError:
            continue  # It reads a field of another dataset with the same symbols and dates.
        if fields_in(term) and not any(isinstance(part, Supplied) for part in walk(term)):
            yield name, unparse(term)


def _within(section: str, texts: Mapping[K, str]) -> list[K]:
    """The keys of those texts, in their order, that fit in a section's share of the budget."""
    room, kept = RECALL_TOKENS * _BYTES_PER_TOKEN * _SHARES[section], []
    for key, text in texts.items():
        if (size := len(text.encode())) <= room:
            room -= size
            kept.append(key)
    return kept
