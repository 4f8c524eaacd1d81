"""The assessor that asks a language model for the words. The verdict and the figures are code's."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from google.adk.agents.invocation_context import InvocationContext

from alphasieve.agents.adk import Events, event
from alphasieve.agents.assessor import findings_in
from alphasieve.agents.llm.guard import Question
from alphasieve.agents.llm.step import LlmStep
from alphasieve.agents.state import ASSESSMENT, DESIGN, TRACE, BranchState
from alphasieve.prompts import Prompt, render
from alphasieve.prompts.anonymize import Disguise
from alphasieve.prompts.recall import outline, plan_outline
from alphasieve.schemas.backtest import Metrics
from alphasieve.schemas.design import Design
from alphasieve.schemas.errors import LlmError
from alphasieve.schemas.experiment import Assessment, Comparison, Experiment, TrainingResult
from alphasieve.schemas.llm import AssessmentReply
from alphasieve.schemas.remedies import Option, Remedy
from alphasieve.schemas.scenario import GateConfig
from alphasieve.schemas.settings import SEARCH
from alphasieve.schemas.strategy import StrategyConfig
from alphasieve.tools.evidence.assessment import Findings
from alphasieve.tools.replies.figure_check import FigureCheck
from alphasieve.tools.replies.reading import LONGEST_PROSE, UnusableReplyError
from alphasieve.tools.scenarios.engine import TableEngine
from alphasieve.tools.scenarios.trading import TradingEngine
from alphasieve.tools.text import metric_rows, percent, ratio

_MOST_OBSERVATIONS = 6
_MOST_HYPOTHESES = 3
_METRICS = {
    "sharpe": ("sharpe", "alpha_sharpe"),
    "sortino": ("sortino",),
    "win rate": ("win_rate",),
    "profit factor": ("profit_factor",),
    "drawdown": ("max_drawdown",),
    "return": ("total_return", "annual_return", "benchmark_return"),
    "trades": ("total_trades",),
    "alpha": ("alpha",),
    "beta": ("beta",),
    "exposure": ("exposure",),
}


class Case(NamedTuple):
    """What an assessor is told of one experiment."""

    template: str
    """The name of the template for its instruction."""
    message: str
    measures: dict[str, list[float]]
    disguise: Disguise


class LlmAssessor(LlmStep):
    name: str = "assessor"

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        context, state = self.context, self.context.state(ctx)
        step = self.guarded(await asyncio.to_thread(self._question, state))
        try:
            async for progress in step.run(ctx):
                yield progress
        except LlmError as error:
            if context.request.task != "research":
                raise  # A campaign goes on, and says itself when there is anything to resume.
            remedy = Remedy(
                *(error.remedy.parts if error.remedy else ()),
                "\nOnly the assessment is missing: the design and its results are kept. "
                "Go on with ",
                Option("resume", context.operation_id),
                ", and add ",
                Option("assessor_model", SEARCH),
                " to do without a language model.",
            )
            raise type(error)(error.cause, remedy) from error
        yield event(ctx, f"assessed as {step.answer.verdict}", state.write(ASSESSMENT, step.answer))

    def _case(self, state: BranchState, findings: Findings) -> Case:
        engine, design, training = self.context.engine, state[DESIGN], findings.training
        if isinstance(engine, TableEngine):
            return _table_case(engine, design, findings)
        assert isinstance(engine, TradingEngine)  # noqa: S101
        assert isinstance(design.strategy, StrategyConfig)  # noqa: S101
        assert isinstance(training, TrainingResult)  # noqa: S101
        metrics = findings.result.metrics if findings.result else None
        validation = metrics if isinstance(metrics, Metrics) else None
        disguise = self.disguise(engine, replace(state[TRACE], pending=(design,)))
        hide = disguise.hide
        parent = next((e for e in state[TRACE].history if e.id == design.parent_id), None)
        message = render(
            "results",
            parent=parent and _parent_facts(parent, hide),
            brief=hide(self.context.request.whole_brief or ""),
            name=hide(design.strategy.name),
            hypothesis=hide(design.idea.hypothesis),
            outline=hide(outline(design.strategy, training.parameters)),
            notes=[hide(note) for note in findings.observations()],
            costs=hide(engine.scenario.costs.describe()),
            findings=findings,
            tables=_tables(training, validation),
        )
        measures = _measures(findings, training, validation, engine.scenario.gates)
        for name, values in _parent_measures(parent).items() if parent else ():
            measures[name] = [*measures.get(name, ()), *values]
        return Case("assessor", message, measures, disguise)

    def _question(self, state: BranchState) -> Question[Assessment]:
        findings = findings_in(state)
        template, message, measures, disguise = self._case(state, findings)
        figures = FigureCheck(message, measures)

        def check(given: dict[str, Any]) -> Assessment:
            reply = AssessmentReply.model_validate(given)
            observations = reply.observations[:_MOST_OBSERVATIONS]
            hypotheses = reply.hypotheses[:_MOST_HYPOTHESES]
            if not observations:
                raise UnusableReplyError("observations: the list is empty. Give at least one.")
            if max(map(len, observations + hypotheses)) > LONGEST_PROSE:
                raise UnusableReplyError(f"Keep each item under {LONGEST_PROSE:,} characters.")
            faults = [*figures.faults(observations), *figures.faults(hypotheses, proposals=True)]
            if faults:
                raise UnusableReplyError(*faults)
            return Assessment(
                source=self.model.id,
                verdict=findings.rating,
                observations=disguise.reveal(observations),
                hypotheses=disguise.reveal(hypotheses),
            )

        instruction = render(
            template, most_observations=_MOST_OBSERVATIONS, most_hypotheses=_MOST_HYPOTHESES
        )
        prompt = Prompt(instruction, message)
        return Question("assessor", prompt, AssessmentReply, check, disguise.hide)


def _table_case(engine: TableEngine[Any], design: Design, findings: Findings) -> Case:
    message = render(
        "plan_results",
        environment=engine.describe(),
        design=design,
        findings=findings,
        outline=plan_outline,
    )
    # Any of the results may stand beside its own name, which the check cannot know in advance.
    values = [findings.training.test_accuracy]
    if findings.result and isinstance(found := findings.result.metrics, Comparison):
        values += [found.value, found.z_score, *found.baselines.values()]
    known = [value for value in values if value is not None]
    measures = dict.fromkeys(("accuracy", "t", "return"), known)
    return Case("plan_assessor", message, measures, Disguise())


def _tables(training: TrainingResult, metrics: Metrics | None) -> dict[str, list[tuple[str, str]]]:
    validation = [("Accuracy", percent(training.test_accuracy))]
    if model := training.model:
        validation += [
            ("Accuracy of an uninformed guess", percent(model.baselines.uninformed.accuracy)),
            ("Hit rate of the prediction's sign", percent(model.hit_rate)),
            ("Rank IC", ratio(model.rank_ic)),
        ]
    if metrics:
        validation += metric_rows(metrics)
    return {"Training window": metric_rows(training.metrics), "Validation window": validation}


def _parent_facts(parent: Experiment, hide: Callable[[str], str]) -> dict[str, object]:
    training, tables = (
        parent.training_result,
        _tables(parent.training_result, parent.backtest_result),
    )
    if edge := parent.research_edge:
        tables["Whole period"] = [("t statistic of its alpha", ratio(edge.t_statistic))]
    return {
        "name": hide(parent.strategy_name),
        "outline": hide(outline(parent.strategy, training.parameters)),
        "verdict": parent.assessment.verdict,
        "tables": tables,
    }


def _parent_measures(parent: Experiment) -> dict[str, list[float]]:
    measures = _metric_measures(parent.training_result, parent.backtest_result)
    measures["t"] = [parent.research_edge.t_statistic if parent.research_edge else None]
    return {name: [v for v in values if v is not None] for name, values in measures.items()}


def _metric_measures(
    training: TrainingResult, validation: Metrics | None
) -> dict[str, list[float | None]]:
    windows = [training.metrics, *([validation] if validation else [])]
    measures: dict[str, list[float | None]] = {
        name: [getattr(metrics, key) for metrics in windows for key in keys]
        for name, keys in _METRICS.items()
    }
    return measures | {"accuracy": [training.test_accuracy]}


def _measures(
    findings: Findings, training: TrainingResult, validation: Metrics | None, gates: GateConfig
) -> dict[str, list[float]]:
    """The values that may stand beside each result's name."""
    result, measures = findings.result, _metric_measures(training, validation)
    if result and result.research_edge:
        measures["t"] = [result.research_edge.t_statistic, findings.t_needed]
    if model := training.model:
        measures["accuracy"].append(model.baselines.uninformed.accuracy)
        measures["win rate"].append(model.hit_rate)
    if findings.rejection:
        measures["accuracy"].append(gates.min_accuracy)
        measures["win rate"].append(gates.min_win_rate)
    return {name: [v for v in values if v is not None] for name, values in measures.items()}
