"""Factors and audits that are asked for in words. They need no agent."""

import re
from pathlib import Path

from alphasieve.schemas.audit import AuditOptions
from alphasieve.schemas.remedies import Command, Option, Wording, for_chat, for_terminal
from alphasieve.services.chat.files import source_in
from alphasieve.services.chat.situation import Page, Reply, Situation
from alphasieve.services.datasets import open_data
from alphasieve.tools.chat import phrases
from alphasieve.tools.reports.summaries import listed, paragraphs, table, text
from alphasieve.tools.text import correlation, ratio

_HORIZONS, _QUANTILES = (1, 5, 20), 5
_SHOWN = 10


def measure_factors(formulas: tuple[str, ...], chat: Situation) -> Reply:
    from alphasieve.services.factors import study_factors
    from alphasieve.services.manual_runs import manual_run
    from alphasieve.tools.reports.tables import horizon_table, overview_table

    if not formulas:
        return Reply("Name the factor, as in `factor: -returns(close, 5)` or `factor: library`.")
    market = open_data(chat.data, chat.settings)
    notes = ["These prices are simulated."] if market.simulated else []
    with manual_run(market, "factor", False, notes.append, _in_a_terminal("factor")) as run:
        study = study_factors(run, formulas, _HORIZONS, _QUANTILES)
    reports = study.reports
    said = paragraphs(
        f"## {text(', '.join(formulas))} on {text(market.name)}",
        table(*(horizon_table(reports[0]) if len(reports) == 1 else overview_table(reports))),
        *map(text, notes),
        "Each factor counts as a trial at each horizon. No figure allows for costs.",
    )
    return Reply(said, page=Page("factors", study.html(notes)))


def mined_factors(question: str, chat: Situation) -> Reply:
    from alphasieve.services.stored_factors import factors_of

    found = factors_of(chat.store, open_data(chat.data, chat.settings))
    rows = [(f.name, f.formula, correlation(f.ic), ratio(f.gain)) for f in found]
    said = paragraphs(
        table(["Name", "Formula", "IC", "Gain"], rows)
        or f"No factor has been mined on {text(chat.data)}. A campaign mines them.",
        "These figures are from the training window, and the choice flatters them." * bool(rows),
        "To measure one, write `factor: -returns(close, 5)`, or `factor: library`.",
    )
    return Reply(said)


def audit(source: str | None, words: str, chat: Situation) -> Reply:
    """`words` are the rest of the message, which may give the trials and a benchmark's file."""
    from alphasieve.services.audits import audit_of
    from alphasieve.tools.reports.audits import COLUMNS, reading_text, rows_of

    file = Path(source or str(chat.conversation.choices.get("data", "")))
    if not file.is_file():
        return Reply(
            "To audit a backtest, attach one file of its returns or its equity, or give the path, "
            "as in `audit returns.csv against spy.csv, 200 variants tried`."
        )
    benchmark, words = source_in(words, chat.settings)
    tried = re.search(phrases.VARIANTS, words, re.IGNORECASE)
    trials = int(next(filter(None, tried.groups())).replace(",", "")) if tried else None
    options, wording = AuditOptions(trials=trials or None), _in_a_terminal("audit")
    audited = audit_of(file, Path(benchmark) if benchmark else None, (), None, options, wording)
    result = audited.result
    said = paragraphs(
        f"## Audit: {result.verdict.replace('_', ' ')}",
        *map(text, [reading_text(result), *result.explanation.split("\n\n")]),
        table(COLUMNS, rows_of(result.best_first()[:_SHOWN])),
        listed(result.notes),
    )
    return Reply(said, page=Page("audit", audited.html()))


def _in_a_terminal(command: str) -> Wording:
    """No JSON request takes these options."""

    def wording(part: Option | Command) -> str:
        if isinstance(part, Command):
            return for_chat(part)
        return f"{for_terminal(part)} (an option of `alphasieve {command}`)"

    return wording
