"""The assessor that asks a language model for the words. The verdict and the figures are code's."""

import asyncio
from typing import Any, NamedTuple

from google.adk.agents.invocation_context import InvocationContext

from alphasieve.agents.assessor import findings_in
from alphasieve.agents.events import Events, event
from alphasieve.agents.llm.drafts import LONGEST_PROSE
from alphasieve.agents.llm.figures import FigureCheck
from alphasieve.agents.llm.guard import Question
from alphasieve.agents.llm.recall import outline
from alphasieve.agents.llm.replies import UnusableReplyError
from alphasieve.agents.llm.sight import sight_for
from alphasieve.agents.llm.step import LlmStep
from alphasieve.agents.state import ASSESSMENT, DESIGN, TRACE, BranchState
from alphasieve.prompts import Prompt, render
from alphasieve.prompts.blindfold import ClearSight
from alphasieve.schemas.design import Design
from alphasieve.schemas.errors import LlmError
from alphasieve.schemas.experiment import Assessment
from alphasieve.schemas.gates import GateConfig
from alphasieve.schemas.llm import AssessmentReply
from alphasieve.schemas.trace import Trace
from alphasieve.tools.evidence.assessment import LUCK_LEVEL, Findings
from alphasieve.tools.evidence.trials import t_needed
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
    """That of its instruction."""
    message: str
    measures: dict[str, list[float]]
    sight: ClearSight


class LlmAssessor(LlmStep):
    name: str = "assessor"

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        lab, state = self.lab, self.state(ctx)
        step = self.guarded(await asyncio.to_thread(self._question, state))
        try:
            async for progress in step.run(ctx):
                yield progress
        except LlmError as error:
            if lab.request.task != "research":
                raise  # A campaign goes on, and says itself when there is anything to resume.
            raise type(error)(
                f"{error}\nOnly the assessment is missing: the design and its results are kept. "
                f"Go on with `alphasieve research --resume {lab.operation_id}`, adding "
                "`--assessor-model search` to do without a language model."
            ) from error
        yield event(ctx, f"assessed as {step.answer.verdict}", state.write(ASSESSMENT, step.answer))

    def case(self, state: BranchState) -> Case:
        design, findings = Design.of(state[DESIGN]), findings_in(self.lab, state)
        assert isinstance(findings, Findings)  # noqa: S101
        trace = Trace.of(state[TRACE].but(pending=(design,)))
        sight = sight_for(self.lab, trace)
        hide = sight.hide
        message = render(
            "results",
            brief=hide(self.lab.request.brief or ""),
            name=hide(design.strategy.name),
            hypothesis=hide(design.idea.hypothesis),
            outline=hide(outline(design.strategy, findings.training.parameters)),
            costs=hide(trace.scenario.costs.describe()),
            findings=findings,
            tables=_tables(findings),
        )
        return Case("assessor", message, _measures(findings, trace.scenario.gates), sight)

    def _question(self, state: BranchState) -> Question[Assessment]:
        template, message, measures, sight = self.case(state)
        figures, verdict = FigureCheck(message, measures), findings_in(self.lab, state).verdict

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
                verdict=verdict,
                observations=sight.reveal(observations),
                hypotheses=sight.reveal(hypotheses),
            )

        instruction = render(
            template, most_observations=_MOST_OBSERVATIONS, most_hypotheses=_MOST_HYPOTHESES
        )
        return Question(
            "assessor", Prompt(instruction, message), AssessmentReply, check, sight.hide
        )


def _tables(findings: Findings) -> dict[str, list[tuple[str, str]]]:
    training = findings.training
    validation = [("Accuracy", percent(training.test_accuracy))]
    if model := training.model:
        validation += [
            ("Accuracy of an uninformed guess", percent(model.baselines.uninformed.accuracy)),
            ("Hit rate of the prediction's sign", percent(model.hit_rate)),
            ("Rank IC", ratio(model.rank_ic)),
        ]
    if findings.result:
        validation += metric_rows(findings.result.metrics)
    return {"Training window": metric_rows(training.metrics), "Validation window": validation}


def _measures(findings: Findings, gates: GateConfig) -> dict[str, list[float]]:
    """The values that may stand beside each result's name."""
    training, result = findings.training, findings.result
    windows = [training.metrics, *([result.metrics] if result else [])]
    measures: dict[str, list[float | None]] = {
        name: [getattr(metrics, key) for metrics in windows for key in keys]
        for name, keys in _METRICS.items()
    }
    measures["accuracy"] = [training.test_accuracy]
    if result and result.research_edge:
        needed = t_needed(findings.trials.independent, LUCK_LEVEL)
        measures["t"] = [result.research_edge.t_statistic, needed]
    if model := training.model:
        measures["accuracy"].append(model.baselines.uninformed.accuracy)
        measures["win rate"].append(model.hit_rate)
    if findings.rejection:
        measures["accuracy"].append(gates.min_accuracy)
        measures["win rate"].append(gates.min_win_rate)
    return {name: [v for v in values if v is not None] for name, values in measures.items()}
