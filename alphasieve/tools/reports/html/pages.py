"""Filling the templates. Every value is escaped, but for the charts that are drawn here."""

import calendar
import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from alphasieve.schemas.audit import Audit
from alphasieve.schemas.campaign import Campaign
from alphasieve.schemas.experiment import Experiment, StoredExperiment
from alphasieve.schemas.journal import DatasetJournal
from alphasieve.schemas.memory import Hypothesis, best_first
from alphasieve.schemas.scenario import Scenario
from alphasieve.schemas.usage import Usage
from alphasieve.schemas.watchlist import DailyWatchlistDocument
from alphasieve.tools.audit.history import History
from alphasieve.tools.factors.analysis import Measured
from alphasieve.tools.reports import audits, next_steps, tables
from alphasieve.tools.reports.html import (
    audit_charts,
    campaign_charts,
    candidates,
    drawing,
    experiment_charts,
    factor_charts,
    track_charts,
)
from alphasieve.tools.reports.html.holdings import Holdings
from alphasieve.tools.reports.html.replay import Replay
from alphasieve.tools.reports.html.track import Track
from alphasieve.tools.reports.html.typography import FILTERS
from alphasieve.tools.reports.verdicts import latest_test_text, own_holdout
from alphasieve.tools.strategy import dump_strategy
from alphasieve.tools.training.parameters import MIN_TRADES

_CHARTED_FACTORS = 8

_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {
    **FILTERS,
    "yaml": dump_strategy,
    "plan": lambda plan: yaml.safe_dump(
        plan.model_dump(mode="json"), default_flow_style=None, sort_keys=False, allow_unicode=True
    ),
    "best_first": best_first,
    "family_trees": campaign_charts.family_trees,
}
_TEMPLATES.globals |= {
    "COLOURS": drawing.COLOURS,
    "MIN_TRADES": MIN_TRADES,
    "MONTHS": calendar.month_abbr[1:],
    "candidates": candidates,
    "drawing": drawing,
    "experiment_charts": experiment_charts,
    "factor_charts": factor_charts,
    "next_steps": next_steps,
    "tables": tables,
    "campaign_charts": campaign_charts,
    "track_charts": track_charts,
    "latest_test_text": latest_test_text,
    "own_holdout": own_holdout,
    "zip": zip,
}


@dataclass(frozen=True)
class CampaignPage:
    campaign: Campaign
    experiments: Sequence[StoredExperiment]
    line: Sequence[StoredExperiment]
    """The champion's ancestors, oldest first, and then itself. Empty if there is none."""
    tests: Sequence[Campaign]
    """Those that tested the champion on the holdout, oldest first."""
    track: Track | None
    hypotheses: Sequence[Hypothesis]
    usage: Usage | None
    data_warnings: Sequence[str] = ()
    holdings: Holdings | None = None
    factors: Sequence[tables.ModelFactor] = ()

    def html(self) -> str:
        folder = "trading" if isinstance(self.campaign.scenario, Scenario) else "comparison"
        return _render(f"{folder}/campaign", **vars(self))


@dataclass(frozen=True)
class ExperimentPage:
    experiment: StoredExperiment
    tests: Sequence[Campaign]
    """Those that opened the holdout for it, oldest first."""
    track: Track | None = None
    replay: Replay | None = None
    left_out: str | None = None
    """Why there is no replay."""
    data_warnings: Sequence[str] = ()
    holdings: Holdings | None = None
    factors: Sequence[tables.ModelFactor] = ()

    def html(self) -> str:
        folder = "trading" if isinstance(self.experiment, Experiment) else "comparison"
        return _render(f"{folder}/experiment", **vars(self), differs=self._replay_differs())

    def _replay_differs(self) -> bool:
        """Whether the replay ends elsewhere, as when another engine or version ran the original."""
        if not (self.replay and self.track):
            return False
        stored = (1 + self.track.research.strategy).prod()
        return not math.isclose(stored, 1 + self.replay.backtest.metrics.total_return, rel_tol=1e-6)


def audit_html(audit: Audit, histories: Sequence[History]) -> str:
    growth = audit_charts.growth_chart(audit, histories)
    luck = audit_charts.luck_chart(audit)
    return _render("audit", audit=audit, growth=growth, luck=luck, words=audits)


def watchlist_html(watchlist: DailyWatchlistDocument) -> str:
    return _render("watchlist", watchlist=watchlist)


def index_html(
    journals: Sequence[DatasetJournal], pages: Mapping[str, str], failed: Mapping[str, str]
) -> str:
    """`pages` gives each page's file name by its id, and `failed` the cause where there is none."""
    return _render("index", journals=journals, pages=pages, failed=failed)


def factors_html(
    factors: Sequence[Measured], dataset: str, simulated: bool, notes: Sequence[str]
) -> str:
    def strength(factor: Measured) -> float:
        return max(abs(result.t_statistic or 0) for result in factor.report.horizons)

    strongest = sorted(factors, key=strength, reverse=True)[:_CHARTED_FACTORS]
    shown = factors if len(factors) <= _CHARTED_FACTORS else strongest
    return _render(
        "factors", factors=factors, shown=shown, dataset=dataset, simulated=simulated, notes=notes
    )


def _render(template: str, **values: Any) -> str:
    numbers = itertools.count()

    def svg(chart: drawing.Chart, width: int) -> Markup:
        return drawing.svg(chart, width, f"c{next(numbers)}")

    return _TEMPLATES.get_template(f"{template}.html").render(values, svg=svg)
