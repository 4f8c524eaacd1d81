"""The scenario of a prediction competition."""

from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean, stdev

import numpy as np
import pandas as pd
import safetensors.numpy

from alphasieve.schemas.competition import (
    LINEAR,
    Choice,
    Predictor,
    PredictorReply,
    Rules,
    Scores,
)
from alphasieve.schemas.design import Design, Plan, Proposal
from alphasieve.schemas.errors import StoreError, StrategyError, TrainingDataError, UsageError
from alphasieve.schemas.experiment import (
    Comparison,
    Evaluation,
    TableExperiment,
    TableTraining,
)
from alphasieve.schemas.keys import digest, learner_part, rules_part
from alphasieve.schemas.memory import Trace, best_first
from alphasieve.schemas.remedies import Command, Remedy
from alphasieve.schemas.requests import CompeteRequest, ResearchOptions
from alphasieve.schemas.seal import Trials
from alphasieve.tools.arrays import Bools, Floats
from alphasieve.tools.evidence.rows import Keys, z_score
from alphasieve.tools.formulas import unparse
from alphasieve.tools.progress import Progress
from alphasieve.tools.scenarios.competition import search
from alphasieve.tools.scenarios.competition.competition_data import (
    CompetitionData,
    read_competition,
)
from alphasieve.tools.scenarios.competition.cross_validation import (
    CrossValidation,
    gains_of,
    scores_of,
)
from alphasieve.tools.scenarios.competition.encoding import ROW_FUNCTIONS, terms_of
from alphasieve.tools.scenarios.competition.folds import FOLDS, Table, last_share, observations
from alphasieve.tools.scenarios.competition.metrics import METRICS
from alphasieve.tools.scenarios.competition.predictors import PredictorFit
from alphasieve.tools.scenarios.competition.submission import (
    SubmissionLayout,
    check_destination,
    layout_for,
)
from alphasieve.tools.scenarios.engine import Division, Prepared, TableEngine, Trained, Validated
from alphasieve.tools.text import listing

_FORMAT_VERSION = 1
_SEALED_SHARE = 0.2
_SHOWN_COLUMNS = 200


class CompetitionEngine(TableEngine[CrossValidation]):
    plan = Predictor
    reply = PredictorReply

    @classmethod
    def divide(cls, request: ResearchOptions, keys_of: Callable[[pd.DataFrame], Keys]) -> Division:
        """Whatever is wrong with the files is found here, before any work is done."""
        if not isinstance(request, CompeteRequest):
            raise UsageError(
                "A competition needs a target and a metric.",
                Remedy("Use ", Command("compete"), "."),
            )
        rules = Rules.model_validate(request.model_dump(include=set(Rules.model_fields)))
        data = read_competition(Path(str(request.data)).expanduser(), rules)
        out = Path(str(request.out)).expanduser().absolute()
        check_destination(out, data)
        layout, keys = layout_for(data), keys_of(data.content)
        table = data.training_table(keys)
        sealed = last_share(table, rules, _SEALED_SHARE)
        # In the order of their keys, so that the order of the file decides nothing.
        order = np.argsort(keys)
        research = CrossValidation(table.take(order[~sealed[order]]), rules)

        def submit(champion: TableExperiment) -> None:
            plan, training = champion.strategy, champion.training_result
            layout.write(_refit(plan, training, rules, table.take(order), data.test_table()), out)

        return Division(
            rows=data.content,
            sealed=sealed,
            research=research,
            holdout=table.take(order[sealed[order]]),
            rules=(rules_part(rules), data.inputs, len(research.folds)),
            conditions={"rules": rules.model_dump(), "classes": list(table.classes)},
            description=_description(data, layout, table, sealed),
            deliver=submit,
        )

    def describe(self) -> str:
        """Names and summaries of the columns. No row is shown."""
        table, rules = self.research.table, self.research.rules
        task = f"one of {len(table.classes)} classes" if table.classes else "a number"
        columns = [
            f"- `{name}`: {values.nunique():,} values from {values.min():.4g} to "
            f"{values.max():.4g}, {values.isna().mean():.0%} missing"
            for name, values in table.numbers.items()
        ]
        columns += [f"- `{n}`: {v.nunique():,} categories" for n, v in table.categories.items()]
        return "\n".join(
            [
                f"Predict {rules.target!r}, {task}, from {len(table):,} rows. The metric is "
                f"{rules.metric}, cross-validated in {rules.folds} folds. The columns:\n",
                *columns[:_SHOWN_COLUMNS],
                "\nEvery column goes into the model, with categories and missing values encoded. A "
                "design has:\n\n- `features`: more inputs, each a `name` and a `formula` in "
                "Python's expression syntax. A formula reads numeric columns of one row and other "
                f"features, with {listing([f.signature for f in ROW_FUNCTIONS.values()], 99)}.",
                "- `categories`: numeric columns that are also to be read as categories.",
                "- `knots`: how many bends, 0 to 31, each numeric column's line may have.",
                "- `model`: `kind` is linear; or mlp, with the widths of its `hidden` layers, "
                "`epochs`, `learning_rate` and `weight_decay`; or trees, gradient-boosted, with "
                "`leaves`, the fewest `leaf_rows` and `learning_rate`. Null means the default, and "
                "what a kind does not have is null. An mlp or trees are blended with the linear "
                "model, whose penalty is tuned for you.",
            ]
        )

    def propose(self, trace: Trace[TableExperiment], seed: int) -> Iterator[Proposal]:
        return search.proposals(self.research, best_first(trace.in_this_scenario()))

    def next_hypotheses(self, design: Design, parameters: dict[str, int | float]) -> list[str]:
        found = search.variations(self.research, Predictor.of(design.strategy))
        return [proposal.idea.hypothesis for proposal in found]

    def prepare(self, strategy: Plan) -> Prepared:
        table, strategy = self.research.table, Predictor.of(strategy)
        if odd := [name for name in strategy.categories if name not in table.numbers]:
            raise StrategyError(f"categories: {listing(odd)} is no numeric column. Leave it out.")
        formulas = sorted(map(unparse, terms_of(strategy.features, table).values()))
        categories, learner = sorted(strategy.categories), learner_part(strategy.model)
        return Prepared(digest(formulas, categories, strategy.knots, learner))

    def train(self, strategy: Plan, seed: int, progress: Progress) -> Trained:
        """Fit every fold, and store the predictions as the weights: only they are scored."""
        validation = self.research
        found = validation.validate(Predictor.of(strategy), seed, progress)
        accuracy = METRICS["accuracy"].value(validation.scored.target, found.prediction)
        falls = [
            1 - c.training[c.best_epoch] / c.training[0] for c in found.curves if c.training[0]
        ]
        result = TableTraining(
            test_accuracy=accuracy if validation.table.classes else None,
            test_loss=validation.scaled_loss(found.prediction),
            parameters=found.choice.model_dump(),
            # Settings along one path differ little: the linear model is one try, a blend another.
            trials=Trials(count=found.tried, independent=1 + bool(found.curves)),
            seed=seed if found.curves else None,
            loss_decrease=fmean(falls) if falls else None,
        )
        arrays = {"version": np.array([_FORMAT_VERSION]), "prediction": found.prediction}
        return Trained(result, safetensors.numpy.save(arrays))

    def validate(self, strategy: Plan, trained: Trained, progress: Progress) -> Validated:
        arrays = safetensors.numpy.load(trained.weights or b"")
        if arrays["version"][0] > _FORMAT_VERSION:
            raise StoreError("These predictions were stored by a newer Alphasieve. Upgrade.")
        validation, rules = self.research, self.research.rules
        prediction = np.asarray(arrays["prediction"])
        folds = validation.scores(prediction)
        table = np.array([(f.value, f.linear, f.uninformed) for f in folds if f.value is not None])
        if len(table) < 2:
            raise TrainingDataError(
                f"{rules.metric} is undefined on most folds, in which {rules.target!r} never "
                "varies. Give more rows of its rare values, or choose another metric."
            )
        value, linear, uninformed = table.mean(axis=0).tolist()
        # Luck in the folds must not carry a fancier model past the baseline.
        doubt = stdev(table[:, 0] - table[:, 1]) / len(table) ** 0.5
        means = Scores(value=value, linear=linear, uninformed=uninformed)
        result = Evaluation(
            metrics=self._comparison(means, validation.gains(prediction), validation.scored),
            score=METRICS[rules.metric].sign * value - doubt,
            sub_results=[fold.model_dump() for fold in folds],
        )
        return Validated(result)

    def test(self, strategy: Plan, trained: Trained, sealed: Table) -> Comparison:
        table, rules = self.research.table, self.research.rules
        assert isinstance(trained.result, TableTraining)  # noqa: S101
        prediction = _refit(strategy, trained.result, rules, table, sealed)
        baseline = PredictorFit(LINEAR, rules, table, sealed)
        linear, uninformed = baseline.predict(self.research.linear.choice, 0), baseline.uninformed()
        scores = scores_of(rules, sealed.target, prediction, linear, uninformed)
        gains = gains_of(rules, sealed.target, prediction, uninformed)
        return self._comparison(scores, gains, sealed)

    def _comparison(self, scores: Scores, gains: Floats, table: Table) -> Comparison:
        rules = self.research.rules
        return Comparison(
            metric=rules.metric,
            value=scores.value,
            baselines={"linear": scores.linear, "uninformed": scores.uninformed},
            z_score=z_score(gains, observations(table, rules)),
            rows=len(table),
        )


def _refit(
    plan: Plan, training: TableTraining, rules: Rules, fitted: Table, others: Table
) -> Floats:
    """Predict `others`, with the settings that cross-validation chose."""
    fit = PredictorFit(Predictor.of(plan), rules, fitted, others)
    return fit.predict(Choice.model_validate(training.parameters), training.seed or 0)


def _description(
    data: CompetitionData, layout: SubmissionLayout, table: Table, sealed: Bools
) -> str:
    rules = data.rules
    lines = [
        f"{(~sealed).sum():,} rows in {FOLDS} {rules.folds} folds, {sealed.sum():,} sealed, and "
        f"{len(data.test.cells):,} to predict.",
        f"{rules.metric} of {rules.target}, from {listing(data.inputs, 12)}.",
    ]
    if data.ids:
        lines.append(f"Left out as ids: {listing(data.ids)}.")
    if table.classes and not layout.labels:
        named = [table.classes[position] for position in layout.outputs.values()]
        lines.append(f"The submission gives the probability of {listing(named, 12)}.")
    return "\n".join([*lines, *(f"Warning: {warning}" for warning in data.warnings())])
