"""The search designer for tables: a few standard models, then variations on the best."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, permutations

import numpy as np
import pandas as pd

from alphasieve.schemas.competition import LINEAR, Predictor, TreeSpec
from alphasieve.schemas.design import Idea, Proposal
from alphasieve.schemas.experiment import TableExperiment
from alphasieve.schemas.model import NetworkSpec
from alphasieve.tools.arrays import Floats
from alphasieve.tools.evidence.trials import t_needed
from alphasieve.tools.scenarios.competition.cross_validation import CrossValidation
from alphasieve.tools.scenarios.competition.encoding import computed, terms_of
from alphasieve.tools.scenarios.competition.text_table import formula_name

_NETWORKS = (
    NetworkSpec(hidden=(32, 16), epochs=60, patience=8, batch_size=128),
    NetworkSpec(hidden=(128, 64), epochs=100, patience=10, batch_size=128, weight_decay=0.1),
    NetworkSpec(hidden=(16,), epochs=100, patience=10, weight_decay=0.5, seeds=8),
    NetworkSpec(hidden=(64, 64, 64), epochs=100, patience=10, learning_rate=0.002),
)
_TREES = (
    TreeSpec(),
    TreeSpec(leaves=4, rounds=1_000),
    TreeSpec(leaves=63, leaf_rows=5, input_share=0.3),
)
_KNOTS = (3, 7, 15)
_MOST_CODES = 32  # distinct whole numbers in a column that may be codes for categories
_SCREENED_COLUMNS = 24
_SCREENED_ROWS = 20_000
_MOST_FEATURES = 12
_LUCK = 0.05


def proposals(validation: CrossValidation, ranked: Sequence[TableExperiment]) -> Iterator[Proposal]:
    """Every design that is left, the most wanted first. `ranked` has the best first."""
    claim = "The columns predict the target along straight lines."
    yield Proposal(LINEAR, Idea(family="linear", hypothesis=claim, rationale="The baseline."))
    parents = [(Predictor.of(e.strategy), e.id) for e in ranked]
    # Each kind of change is tried once on the best so far, before any is tried in other sizes.
    tried = {e.idea.family for e in ranked}
    for parent, parent_id in [*parents, (LINEAR, None)]:
        found = sorted(variations(validation, parent), key=lambda v: v.idea.family in tried)
        yield from (variation._replace(parent_id=parent_id) for variation in found)


def variations(validation: CrossValidation, parent: Predictor) -> Iterator[Proposal]:
    def varied(family: str, claim: str, **changes: object) -> Proposal:
        child = parent.but(**changes)
        claim, rationale = f"{parent.name} gains from {claim}.", f"A variation on {parent.name}."
        idea = Idea(family=family, hypothesis=claim, rationale=rationale)
        return Proposal(child.but(name=_name(child)), idea)

    numbers = validation.table.numbers
    distinct = numbers.nunique()
    whole = (numbers.fillna(0) % 1 == 0).all()
    codes = tuple(numbers.columns[whole & distinct.between(3, _MOST_CODES)])
    if (features := _screened(validation)) and not parent.features:
        yield varied("features", "products, ratios and curves of its columns", features=features)
    for size in range(len(_NETWORKS)):
        if size < len(_TREES) and (trees := _TREES[size]) != parent.model:
            yield varied("trees", f"boosted trees of {trees.leaves} leaves", model=trees)
        if (network := _NETWORKS[size]) != parent.model:
            layers = " and ".join(map(str, network.widths))
            yield varied("network", f"a network with layers of {layers} units", model=network)
        if size < len(_KNOTS) and _KNOTS[size] != parent.knots and (distinct > 2).any():
            yield varied("knots", f"{_KNOTS[size]} bends in each number's line", knots=_KNOTS[size])
        if size == 0 and codes and not parent.categories:
            yield varied(
                "categories", "reading small whole numbers as categories", categories=codes
            )


def _name(predictor: Predictor) -> str:
    model = predictor.model
    parts = [
        model.kind,
        f"{model.leaves}leaves"
        if isinstance(model, TreeSpec)
        else "x".join(map(str, model.widths)),
        f"{predictor.knots}knots" if predictor.knots else "",
        "codes" if predictor.categories else "",
        "features" if predictor.features else "",
    ]
    return "_".join(filter(None, parts))


@lru_cache(maxsize=1)
def _screened(validation: CrossValidation) -> dict[str, str]:
    """Formulas that explain the linear baseline's errors better than the luckiest of them would."""
    rows = np.argsort(validation.scored.units, kind="stable")[-_SCREENED_ROWS:]
    table, prediction = validation.scored.take(rows), validation.linear.prediction[rows]
    numbers = table.numbers.loc[:, table.numbers.nunique() > 1]
    if numbers.empty:
        return {}
    wanted = table.target[:, None]
    errors = (wanted == np.arange(len(table.classes)) if table.classes else wanted) - prediction
    strength = numbers.corrwith(pd.Series(table.target, numbers.index)).abs().fillna(0)
    columns = sorted(strength.nlargest(_SCREENED_COLUMNS).index)
    formulas = _candidates(columns, [name for name in columns if numbers[name].min() > 0])
    taken = {*table.numbers, *table.categories}
    formulas = {formula_name(name, taken): formula for name, formula in formulas.items()}
    candidates = computed(terms_of(formulas, table), table.numbers)
    straight = np.c_[np.ones(len(table)), numbers[columns].fillna(numbers.median())]
    values = candidates.fillna(candidates.median()).fillna(0).to_numpy()
    needed = t_needed(2 * values.shape[1] * max(errors.shape[1] - 1, 1), _LUCK)
    picked = _forward_selection(values, straight, errors, needed)
    return {name: formulas[name] for name in sorted(candidates.columns[picked])}


def _candidates(columns: Sequence[str], positive: Sequence[str]) -> dict[str, str]:
    return {
        **{f"{a}_squared": f"{a} * {a}" for a in columns},
        **{f"log_{a}": f"log({a})" for a in positive},
        **{f"{a}_times_{b}": f"{a} * {b}" for a, b in combinations(columns, 2)},
        **{f"{a}_per_{b}": f"{a} / {b}" for a, b in permutations(positive, 2)},
    }


def _forward_selection(values: Floats, known: Floats, errors: Floats, needed: float) -> list[int]:
    """Pick columns one at a time, by the robust t statistic of what each adds to the others."""
    basis, floor = np.linalg.qr(known)[0], 1e-7 * np.linalg.norm(values, axis=0)
    picked: list[int] = []
    while len(picked) < _MOST_FEATURES:
        values, errors = (each - basis @ (basis.T @ each) for each in (values, errors))
        lengths = np.linalg.norm(values, axis=0)
        products, spreads = np.abs(values.T @ errors), np.sqrt((values**2).T @ errors**2)
        real = (lengths > floor) & (products > needed * spreads).any(axis=1)
        if not real.any():
            break
        best = int(np.flatnonzero(real)[np.argmax(products.max(axis=1)[real] / lengths[real])])
        picked.append(best)
        basis = values[:, [best]] / lengths[best]
    return picked
