"""The scenario of a prediction competition."""

from collections.abc import Iterator
from statistics import fmean, stdev

import numpy as np
import safetensors.numpy

from alphasieve.schemas.competition import (
    LINEAR,
    Choice,
    CompetitionExperiment,
    CompetitionResult,
    CompetitionTraining,
    Fold,
    Predictor,
    PredictorReply,
    Rules,
    Scores,
)
from alphasieve.schemas.design import AnyDesign, Plan, Proposal
from alphasieve.schemas.errors import StoreError, StrategyError, TrainingDataError
from alphasieve.schemas.experiment import AnyTrainingResult, Comparison
from alphasieve.schemas.gates import GateConfig
from alphasieve.schemas.keys import digest, learner_part
from alphasieve.schemas.scenario import AnyScenario
from alphasieve.schemas.seal import Trials
from alphasieve.schemas.trace import AnyTrace
from alphasieve.tools.arrays import Floats
from alphasieve.tools.evidence.gates import accuracy_fault, loss_fault
from alphasieve.tools.evidence.rows import z_score
from alphasieve.tools.formulas import unparse
from alphasieve.tools.progress import Progress
from alphasieve.tools.scenarios.competition import search
from alphasieve.tools.scenarios.competition.features import ROW_FUNCTIONS, terms_of
from alphasieve.tools.scenarios.competition.fitting import Fit
from alphasieve.tools.scenarios.competition.metrics import METRICS
from alphasieve.tools.scenarios.competition.table import Table, observations
from alphasieve.tools.scenarios.competition.validation import CrossValidation, gains_of, scores_of
from alphasieve.tools.scenarios.engine import ExecutionStrategy, Prepared, Trained
from alphasieve.tools.text import listing

_FORMAT_VERSION = 1
_SHOWN_COLUMNS = 200


class CompetitionExecution(ExecutionStrategy[CrossValidation]):
    experiment = CompetitionExperiment
    reply = PredictorReply

    def environment(self, scenario: AnyScenario, brief: str | None) -> str:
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

    def proposals(self, trace: AnyTrace, ground: str, seed: int) -> Iterator[Proposal]:
        return search.proposals(self.research, trace.comparable())

    def questions(self, design: AnyDesign, training: AnyTrainingResult, ground: str) -> list[str]:
        found = search.variations(self.research, Predictor.of(design.strategy))
        return [proposal.idea.hypothesis for proposal in found]

    def prepare(self, strategy: Plan) -> Prepared:
        table, strategy = self.research.table, Predictor.of(strategy)
        if odd := [name for name in strategy.categories if name not in table.numbers]:
            raise StrategyError(f"categories: {listing(odd)} is no numeric column. Leave it out.")
        formulas = sorted(map(unparse, terms_of(strategy.features, table).values()))
        return Prepared(
            digest(
                formulas, sorted(strategy.categories), strategy.knots, learner_part(strategy.model)
            )
        )

    def train(
        self, scenario: AnyScenario, strategy: Plan, seed: int, progress: Progress
    ) -> Trained:
        """Fits every fold. What it hands on is their predictions, since only those are scored."""
        validation = self.research
        found = validation.validate(Predictor.of(strategy), seed, progress)
        accuracy = METRICS["accuracy"].value(validation.scored.target, found.prediction)
        falls = [
            1 - c.training[c.best_epoch] / c.training[0] for c in found.curves if c.training[0]
        ]
        result = CompetitionTraining(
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

    def training_fault(self, result: AnyTrainingResult, gates: GateConfig) -> str | None:
        decrease = CompetitionTraining.of(result).loss_decrease
        return accuracy_fault(result.test_accuracy, gates) or loss_fault(
            result.test_loss, decrease, gates
        )

    def run(
        self, scenario: AnyScenario, strategy: Plan, trained: Trained, progress: Progress
    ) -> CompetitionResult:
        arrays = safetensors.numpy.load(trained.weights or b"")
        if arrays["version"][0] > _FORMAT_VERSION:
            raise StoreError("These predictions were stored by a newer Alphasieve. Upgrade.")
        validation, rules = self.research, self.research.rules
        prediction = np.asarray(arrays["prediction"])
        folds = [
            Fold(fold=at + 1, training_rows=len(rows[0]), rows=len(rows[1]), **dict(scores))
            for at, (rows, scores) in enumerate(
                zip(validation.folds, validation.scores(prediction), strict=True)
            )
        ]
        table = np.array([(f.value, f.linear, f.uninformed) for f in folds if f.value is not None])
        if len(table) < 2:
            raise TrainingDataError(
                f"{rules.metric} is undefined on most folds, in which {rules.target!r} never "
                "varies. Give more rows of its rare values, or choose another metric."
            )
        value, linear, uninformed = table.mean(axis=0).tolist()
        # Luck in the folds must not carry a fancier model past the baseline.
        doubt = stdev(table[:, 0] - table[:, 1]) / len(table) ** 0.5
        return CompetitionResult(
            metrics=self._comparison(
                Scores(value=value, linear=linear, uninformed=uninformed),
                validation.gains(prediction),
                validation.scored,
            ),
            score=METRICS[rules.metric].sign * value - doubt,
            sub_results=folds,
        )

    def hold_out(
        self, scenario: AnyScenario, strategy: Plan, trained: Trained, sealed: Table
    ) -> Comparison:
        table, rules = self.research.table, self.research.rules
        prediction = refit(
            Predictor.of(strategy), CompetitionTraining.of(trained.result), rules, table, sealed
        )
        baseline = Fit(LINEAR, rules, table, sealed)
        linear, uninformed = baseline.predict(self.research.linear.choice, 0), baseline.uninformed()
        scores = scores_of(rules, sealed.target, prediction, linear, uninformed)
        return self._comparison(
            scores, gains_of(rules, sealed.target, prediction, uninformed), sealed
        )

    def _comparison(self, scores: Scores, gains: Floats, table: Table) -> Comparison:
        rules = self.research.rules
        return Comparison(
            metric=rules.metric,
            value=scores.value,
            baselines={"linear": scores.linear, "uninformed": scores.uninformed},
            z_score=z_score(gains, observations(table, rules)),
            rows=len(table),
        )


def refit(
    predictor: Predictor, training: CompetitionTraining, rules: Rules, fitted: Table, others: Table
) -> Floats:
    """Predict `others`, with the settings that cross-validation chose."""
    choice = Choice.model_validate(training.parameters)
    return Fit(predictor, rules, fitted, others).predict(choice, training.seed or 0)
