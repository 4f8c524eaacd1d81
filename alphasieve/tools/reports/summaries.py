"""Results as Markdown that also reads well as plain text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from alphasieve.schemas.backtest import Metrics
from alphasieve.schemas.brief import BriefReading
from alphasieve.schemas.campaign import Campaign, CampaignResult, Conclusion
from alphasieve.schemas.checks import Attribution
from alphasieve.schemas.dataset import DatasetSummary
from alphasieve.schemas.evidence import Evidence, Holdout
from alphasieve.schemas.experiment import Experiment, StoredExperiment
from alphasieve.schemas.memory import best_first
from alphasieve.schemas.operation import Operation
from alphasieve.schemas.scenario import Scenario
from alphasieve.schemas.settings import SEARCH
from alphasieve.schemas.strategy import StrategyConfig
from alphasieve.tools.backtest.notes import fill_notes
from alphasieve.tools.data.fundamentals import EXPIRY_DAYS
from alphasieve.tools.evidence.assessment import LUCK_LEVEL
from alphasieve.tools.evidence.champion import champion_first, flaw_of
from alphasieve.tools.evidence.trials import t_needed
from alphasieve.tools.reports.verdicts import latest_test_text
from alphasieve.tools.strategy import dump_strategy
from alphasieve.tools.text import (
    counted,
    headline,
    listing,
    percent,
    ratio,
    settings_text,
    usage_text,
)

Facts = dict[str, str | None]
"""By name. One with no value is not shown."""

_MARKUP = re.compile(r"([\\`*\[\]<]|(?<!\w)_|_(?!\w)|&(?=\w+;|#))")
_LEADERS = 5
_LIMITS = {
    "time": "its time limit",
    "budget": "its budget",
    "evidence": "the first book that stood out from luck",
    "ideas": "the end of the ideas that fit the brief",
}


def text(words: str) -> str:
    """Words from a user or a model, on one line, with nothing left for Markdown to act on."""
    return _MARKUP.sub(r"\\\1", " ".join(words.split()))


def unmarked(markdown: str) -> str:
    """A summary for the terminal: without heading marks, and with escapes undone."""
    return re.sub(r"\\(.)", r"\1", re.sub(r"^#+ ", "", markdown, flags=re.MULTILINE))


def experiment_summary(experiment: StoredExperiment, tests: Sequence[Campaign]) -> str:
    """`tests` are the campaigns that tested this strategy on the holdout, oldest first."""
    own = _description(experiment)
    if isinstance(experiment, Experiment):
        result = experiment.backtest_result
        own["Accuracy"] = percent(experiment.training_result.test_accuracy)
        own["Validation"] = headline(result) if result else None
    else:
        own["Design"] = experiment.strategy.model_dump_json(exclude_defaults=True)
    assessment = experiment.assessment
    facts = {
        "Brief": experiment.context.brief,
        **own,
        **{name: "n/a" if x is None else f"{x:.4g}" for name, x in experiment.figures.items()},
        "Language models": usage_text(experiment.usage) if experiment.usage else None,
        "Gates": "bypassed" if experiment.context.gates_bypassed else None,
    }
    notes = [*assessment.observations, *(f"To test next: {h}" for h in assessment.hypotheses)]
    return paragraphs(
        _warning(experiment.brief_reading),
        f"## {text(experiment.strategy_name)}: {assessment.verdict}",
        bullets(facts),
        _notes(experiment.brief_reading),
        f"Assessment by {text(assessment.source)}:",
        listed(notes),
        f"Stored as experiment {experiment.id}. {text(latest_test_text(tests))}",
    )


def plan_summary(strategy: StrategyConfig | None, reading: BriefReading) -> str:
    """What a dry run shows."""
    lines = dump_strategy(strategy).splitlines() if strategy else []
    return paragraphs(
        _warning(reading),
        f"## Dry run{f': {text(strategy.name)}' if strategy else ''}",
        bullets({"Words used": "; ".join(reading.used)}),
        _notes(reading),
        "\n".join(f"    {line}" for line in lines),
        "Nothing was stored or spent.",
    )


def _warning(reading: BriefReading | None) -> str:
    return text(reading.warning) if reading and reading.warning else ""


def _notes(reading: BriefReading | None) -> str:
    notes = listed(reading.notes) if reading else ""
    return notes and f"How the brief was read:\n\n{notes}"


def leaderboard(campaign: Campaign, experiments: Sequence[StoredExperiment], cycles: int) -> str:
    """The first line says how far the campaign is, and can be shown alone."""
    progress = f"{campaign.cycles_done} of {cycles} cycles"
    if any(isinstance(e, Experiment) and e.strategy.is_mined for e in experiments):
        progress += "; mined books are scored on validation alone, and the rest on all the years"
    elif isinstance(campaign.scenario, Scenario):
        trials = sum((e.training_result.trials for e in experiments), campaign.trials_before)
        progress += (
            f", {counted(trials.count, 'trial')}; a score of about "
            f"{t_needed(trials.independent, LUCK_LEVEL):.1f} beats luck"
        )
    elif ranked := best_first(experiments):
        progress += f"; best so far: {_standing(ranked[0])}"
    return paragraphs(progress, _leaders(experiments))


def campaign_summary(result: CampaignResult[Any, Any, Any, Any]) -> str:
    experiments: Sequence[StoredExperiment] = result.experiments
    champion = next((e for e in experiments if e.id == result.champion), None)
    scenario, limit = result.scenario, _LIMITS.get(str(result.ended_by))
    simulated = " (on simulated prices)" if scenario and scenario.simulated else ""
    facts = {
        "Brief": result.brief,
        "Experiments": f"{len(result.experiments):,}"
        + (f", and {counted(len(result.failures), 'failed cycle')}" if result.failures else "")
        + (f"; it stopped at {limit}" if limit else ""),
        "Trials on this data": f"{result.trials:,}, "
        f"worth {result.independent_trials:,.0f} independent ones",
        "Costs": scenario.costs.describe() if isinstance(scenario, Scenario) else None,
        "Language models": usage_text(result.usage) if result.usage else None,
    }
    warning = (result.brief_reading and result.brief_reading.warning) or ""
    parts = [
        text(warning),
        f"## Verdict: {str(result.verdict).replace('_', ' ')}{simulated}",
        text(str(result.explanation).removeprefix(warning)),
        bullets(facts),
        _notes(result.brief_reading),
    ]
    if result.checks:
        checks = {f"{text(check.name)} ({check.status})": check.message for check in result.checks}
        parts += ["### Could it have been traded?", bullets(checks)]
    if champion:
        case = _case(result.evidence) if isinstance(result.evidence, Evidence) else {}
        case["Return a year"] = _sources(result.attribution) if result.attribution else None
        parts += [
            f"### {text(champion.strategy_name)}",
            bullets(_description(champion) | case | _fills(champion, result.holdout)),
        ]
    if len(result.experiments) > 1 and champion:
        parts += ["### Leaderboard", _leaders(experiments, champion.id)]
    more = f" See the strategy with: alphasieve experiments show {champion.id}" if champion else ""
    return paragraphs(*parts, f"Stored as campaign {result.id}.{more}")


def _fills(champion: StoredExperiment, holdout: object) -> dict[str, str]:
    runs = {
        "validation": champion.backtest_result,
        "the holdout": holdout.metrics if isinstance(holdout, Holdout) else None,
    }
    return {
        f"Orders in {window}": " ".join(fill_notes(metrics))
        for window, metrics in runs.items()
        if isinstance(metrics, Metrics) and fill_notes(metrics)
    }


def unfinished_summary(
    campaign: Campaign, operation: Operation, experiments: Sequence[StoredExperiment]
) -> str:
    """For a campaign that has no verdict yet."""
    facts = {
        "Brief": campaign.brief,
        "Data": campaign.scenario.dataset,
        "Cycles done": f"{campaign.cycles_done:,}",
        "Cause": operation.error,
    }
    resume = f"Go on with: alphasieve {operation.task} --resume {campaign.id}"
    return paragraphs(
        f"## No verdict: campaign {campaign.id} is {operation.state}",
        bullets(facts),
        _leaders(experiments),
        "" if operation.state == "running" else resume,
    )


def opening_summary(champion: StoredExperiment, conclusion: Conclusion, message: str) -> str:
    """For a campaign that may not open the holdout until it is told to."""
    case = _case(conclusion.evidence) if isinstance(conclusion.evidence, Evidence) else {}
    return paragraphs(
        f"## No verdict yet: {text(champion.strategy_name)} is ready for the holdout",
        bullets(_description(champion) | case),
        "The next step spends an opening. That cannot be undone, and each later test is stricter:",
        f"> {text(message)}",
    )


def dataset_facts(summary: DatasetSummary, market_option: str) -> Facts:
    """How some data was read. `market_option` names the option that states a market."""
    calendars = [f"{name} ({count:,})" for name, count in summary.calendars.items()]
    names_no_calendar = summary.calendar and summary.market in ("generic", "futures")
    version = f"version {summary.version}, " if summary.version else ""
    basis = f"inferred; {market_option} states another" if summary.market_inferred else "stated"
    facts: Facts = {
        "Dataset": f"{summary.name} ({version}content {summary.fingerprint})",
        "Simulated": "these are not real prices" if summary.simulated else "",
        "Market": f"{summary.market}, {summary.timezone} ({basis})",
        "Calendars": listing(calendars) if len(calendars) > 1 or names_no_calendar else "",
        "Symbols": listing([s for s in summary.symbols if s not in summary.references], 12),
        "Closes only": listing(summary.closes_only, 12),
        "References": listing(summary.references, 12),
        "Bars": f"{summary.rows:,} ({', '.join(summary.timeframes)})" if summary.rows else "none",
    }
    for label, bar in (("First", summary.first), ("Last", summary.last)):
        if bar:
            numbers = bar.model_dump(exclude={"symbol", "time"}, exclude_none=True)
            values = "  ".join(f"{name} {value:.12g}" for name, value in numbers.items())
            facts[label] = f"{bar.time}  {bar.symbol}  {values}"
    for frequency, days in [("bar", 0), *EXPIRY_DAYS.items()]:
        names = [name for name, info in summary.fields.items() if info.frequency == frequency]
        label, expiry = (frequency.title(), f" (good for {days} days)") if days else ("Fields", "")
        facts[label] = listing(names) + expiry if names else ""
    facts["Profiles"] = f"{summary.profiles:,}" if summary.profiles else ""
    facts["Groups"] = listing(summary.groups)
    facts["Headlines"] = f"{summary.headlines:,}" if summary.headlines else ""
    return facts


def _description(experiment: StoredExperiment) -> Facts:
    training, idea = experiment.training_result, experiment.idea
    chosen = f"{settings_text(training.parameters)}, of {training.trials.count:,} tried"
    facts: Facts = {
        "Data": experiment.context.dataset,
        "Designer": experiment.source,
        "Words used": ", ".join(idea.words_used),
        "Idea": idea.hypothesis,
        "Parameters": chosen if training.parameters else None,
    }
    if not isinstance(experiment, Experiment):
        return facts | {"Validation": _standing(experiment)}
    context = experiment.context
    data = (
        f"{context.dataset}{' (simulated)' if context.simulated else ''}: "
        f"{listing(context.symbols)} on {' and '.join(context.timeframes)} bars"
    )
    facts |= {"Data": data, "Idea": experiment.strategy.description or idea.hypothesis}
    if experiment.source not in (SEARCH, "user"):
        facts["Rationale"] = idea.rationale
    if experiment.source != "user" and idea.recipe is None:
        facts["Rule"] = _rule(experiment.strategy)
    return facts


def _rule(strategy: StrategyConfig) -> str:
    sections = (strategy.logic, strategy.portfolio, strategy.constraints)
    return "; ".join(
        f"{key}: {value}" for own in sections for key, value in own if value is not None
    )


def _standing(experiment: StoredExperiment) -> str:
    if not isinstance(experiment, Experiment):
        return headline(experiment.backtest_result) if experiment.backtest_result else ""
    edge = experiment.validation_edge
    sharpe = ratio(edge.alpha_sharpe if edge else None)
    failed = f", but it failed the check {c.name}" if (c := experiment.failed_check) else ""
    return f"score {ratio(experiment.score)}, validation alpha Sharpe {sharpe}{failed}"


def _sources(attribution: Attribution) -> str:
    parts = [f"{percent(x)} is {name}" for name, x in attribution.parts().items() if x is not None]
    parts.append(f"{percent(attribution.unexplained)} is left (t {attribution.t_statistic:.2f})")
    return f"{percent(attribution.total)} before the holdout, of which {', '.join(parts)}"


def _case(evidence: Evidence) -> Facts:
    edge, stress, intervals = evidence.edge, evidence.stress, evidence.intervals
    within = f" ({' to '.join(map(percent, intervals.alpha))})" if intervals else ""
    good_years = sum(year.alpha > 0 for year in evidence.years)
    return {
        "Before the holdout": f"alpha {percent(edge.alpha)} a year{within}, alpha Sharpe "
        f"{ratio(edge.alpha_sharpe)}, t {edge.t_statistic:.2f} where {evidence.t_needed:.2f} "
        "beats luck",
        "Weighed against": f"{counted(rivals.count, 'trial')} on the validation window, "
        "which is all that it is judged on"
        if (rivals := evidence.validation_trials)
        else None,
        "Confidence in that Sharpe": f"{percent(evidence.probabilistic_sharpe)} alone, "
        f"{percent(evidence.deflated_sharpe)} deflated by the trials",
        "Probability of overfitting": None
        if evidence.overfitting_probability is None
        else percent(evidence.overfitting_probability),
        "Under stress": f"alpha Sharpe {ratio(stress.doubled_costs.alpha_sharpe)} at doubled "
        f"costs, {ratio(stress.delayed_one_bar.alpha_sharpe)} when one bar late",
        "Years with positive alpha": f"{good_years} of {len(evidence.years)}",
    }


def _leaders(experiments: Sequence[StoredExperiment], champion: str | None = None) -> str:
    """A book may be the champion though a rule has a higher score, and it then comes first."""
    ranked = sorted(champion_first(experiments), key=lambda e: e.id != champion)
    return "\n".join(
        f"{place}. {text(e.strategy_name)} (cycle {e.cycle}): {_standing(e)}"
        + (f" ({flaw})" if (flaw := flaw_of(e)) else "")
        for place, e in enumerate(ranked[:_LEADERS], start=1)
    )


def bullets(facts: Mapping[str, str | None]) -> str:
    return "\n".join(f"- {name}: {text(value)}" for name, value in facts.items() if value)


def listed(items: Iterable[str]) -> str:
    return "\n".join(f"- {text(item)}" for item in items)


def table(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Nothing, if there are no rows."""
    lines = [columns, ["---"] * len(columns), *rows] if rows else []
    cells = ([text(cell).replace("|", "\\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def paragraphs(*parts: str) -> str:
    return "\n\n".join(part for part in parts if part)
