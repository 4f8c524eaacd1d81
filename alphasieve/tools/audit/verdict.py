"""From tables of returns to an audit's figures and its verdict."""

from collections.abc import Sequence

from alphasieve.schemas.audit import Audit, AuditOptions
from alphasieve.schemas.errors import DataError
from alphasieve.schemas.remedies import Notice, Option, Wording, worded
from alphasieve.tools.audit import luck
from alphasieve.tools.audit.factors import joined
from alphasieve.tools.audit.history import History, figures_of
from alphasieve.tools.audit.periods import first_moment, within
from alphasieve.tools.data.reading.series import SeriesTable
from alphasieve.tools.evidence.alpha import MIN_DAYS
from alphasieve.tools.text import counted, listing


def judge(
    table: SeriesTable,
    benchmark: SeriesTable | None,
    factors: Sequence[SeriesTable],
    options: AuditOptions,
    wording: Wording,
) -> tuple[Audit, list[History]]:
    """The audit, and the returns that each of its series was judged on."""
    together = joined(within(table, options), benchmark, factors, options.excess)
    histories = together.histories
    if not any(history.edge for history in histories):
        raise DataError(
            f"{table.source} has no series to judge. That takes {MIN_DAYS} returns that differ "
            "from each other and from the benchmark's, and one more for each further factor. The "
            f"longest has {max(len(history.times) for history in histories):,}."
        )
    trials = max(options.trials or 0, len(histories))
    independent = luck.independent_count(histories, trials)
    split = first_moment(options.split, "split") if options.split else None
    series = [luck.weighed(figures_of(history, split), independent) for history in histories]
    best = min(series, key=lambda each: each.rank)
    tables = [table, *filter(None, [benchmark]), *factors]
    notes = [note for each in tables for note in each.warnings]
    notes += [*together.notes, *_notes(histories, options)]
    if options.split and best.decay is None:
        notes.append(f"{best.name} has too few returns on one side of {options.split} to compare.")
    result = Audit(
        source=table.source,
        frequency=together.frequency,
        verdict="credible" if best.credible else "not_credible",
        best=best.name,
        trials=trials,
        trials_declared=options.trials is not None,
        independent_trials=independent,
        t_needed=luck.credible_t(best.degrees_of_freedom, independent),
        overfitting_probability=luck.overfitting(histories),
        risk_free_subtracted=together.risk_free_subtracted,
        series=series,
        notes=[worded(note, wording) for note in notes],
    )
    return result, histories


def _notes(histories: Sequence[History], options: AuditOptions) -> list[str]:
    notes = []
    if unjudged := [history.name for history in histories if not history.edge]:
        notes.append(f"Too short or too flat to judge: {listing(unjudged, 5)}.")
    if options.trials and options.trials < len(histories):
        notes.append(
            f"You declared {counted(options.trials, 'trial')}, but each of the "
            f"{len(histories):,} series counts as one."
        )
    if not histories[0].factors:
        notes.append(
            Notice(
                "There is no benchmark, so all of the return counts as alpha, even what came from "
                "the market. Give ", Option("benchmark"), " or ", Option("factors"), ".",
            )
        )  # fmt: skip
    return notes
