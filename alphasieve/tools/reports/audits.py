"""An audit in sentences, and as the rows of a table."""

from collections.abc import Sequence

from alphasieve.schemas.audit import Audit, AuditedSeries
from alphasieve.schemas.checks import failures
from alphasieve.schemas.remedies import Option, Wording
from alphasieve.tools.audit.luck import MOST_BEARABLE
from alphasieve.tools.evidence.assessment import LUCK_LEVEL
from alphasieve.tools.text import chance, counted, percent, ratio

COLUMNS = ("Series", "Sharpe", "Alpha a year", "t statistic", "Chance of luck", "Credible")
_TOO_GOOD = 4  # an annual Sharpe ratio that few real strategies keep after costs
_UNITS = {
    "fraction": "returns in fractions",
    "percent": "returns in percent",
    "value": "values of an account",
    "cumulative": "returns since the start",
    None: "returns of the simulated positions",
}


def rows_of(series: Sequence[AuditedSeries]) -> list[tuple[str, ...]]:
    return list(map(_row, series))


def _row(series: AuditedSeries) -> tuple[str, ...]:
    luck = "n/a" if series.luck_probability is None else chance(series.luck_probability)
    figures = (ratio(series.sharpe), percent(series.alpha), ratio(series.t_statistic))
    return (series.name, *figures, luck, "yes" if series.credible else "no")


def reading_text(audit: Audit) -> str:
    judged = audit.best_first()
    start = min(each.start or "" for each in judged)[: len("2024-01-31")]
    end = max(each.end or "" for each in judged)[: len("2024-01-31")]
    return (
        f"{audit.source}: {len(audit.series):,} {audit.frequency} series from {start} to {end}, "
        f"read as {_UNITS[audit.unit]}."
    )


def explanation_of(audit: Audit, wording: Wording) -> str:
    """Paragraphs: the verdict first, and then what qualifies it."""
    best = audit.best_first()[0]
    paragraphs = [
        _verdict(audit, best),
        _trials(audit, best, wording),
        _variants(audit),
        _loadings(best),
        _smoothing(best),
        _decay(best),
        f"It paid {audit.costs.describe()}." if audit.costs else "",
    ]
    if (best.sharpe or 0) > _TOO_GOOD:
        paragraphs.append(
            f"A Sharpe ratio of {ratio(best.sharpe)} is rare in real trading. Look for missing "
            "costs, and for a signal that uses a price before it was known."
        )
    return "\n\n".join(filter(None, paragraphs))


def _verdict(audit: Audit, best: AuditedSeries) -> str:
    subject = f"The best series, {best.name}," if len(audit.series) > 1 else "It"
    rival = f"the best of {counted(audit.trials, 'trial')}" if audit.trials > 1 else "one trial"
    text = (
        f"{subject} has a Sharpe ratio of {ratio(best.sharpe)} and an alpha of "
        f"{percent(best.alpha)} a year. With no edge at all, {rival} would do as well "
        f"{chance(best.luck_probability or 0)} of the time, and the limit is {chance(LUCK_LEVEL)}."
    )
    if audit.verdict == "credible":
        return (
            f"Credible. {text} This is not proof, since no data was sealed from whoever made it: "
            "only later returns can test it."
        )
    faults = [
        f"It failed the check `{each.name}`. {each.message}" for each in failures(audit.checks)
    ]
    return "Not credible. " + "\n\n".join([*faults, text])


def _trials(audit: Audit, best: AuditedSeries, wording: Wording) -> str:
    if failures(audit.checks):
        return ""
    bearable = best.bearable_trials or 0
    if bearable == 0:
        return "It would not stand out from luck even as the only strategy that was tried."
    most = "more than a billion trials"
    if bearable < MOST_BEARABLE:
        most = f"up to {counted(bearable, 'independent trial')}"
    text = f"The result could bear {most}."
    if audit.trials_declared:
        return text
    return (
        f"{text} Only what is in the table was counted. If more rules or settings were tried, "
        f"give their number with {wording(Option('trials'))}."
    )


def _variants(audit: Audit) -> str:
    if len(audit.series) == 1:
        return ""
    survivors = [each.name for each in audit.best_first() if each.credible]
    text = (
        f"The {audit.trials:,} trials give luck the chances of {audit.independent_trials:,.1f} "
        f"independent ones. Of the {len(audit.series):,} series, "
    )
    if len(survivors) > 1:
        text += f"{len(survivors):,} survive that."
    else:
        text += "only the best survives that." if survivors else "none survives that."
    if audit.overfitting_probability is None:
        return text
    return (
        f"{text} The probability of overfitting is {audit.overfitting_probability:.0%}: that is "
        "how often the best series in one half of the time is below the median in the other half. "
        "Choosing among noise gives 50%."
    )


def _loadings(best: AuditedSeries) -> str:
    if not best.loadings:
        return ""
    slopes = ", ".join(f"{name} {slope:z.2f}" for name, slope in best.loadings.items())
    return (
        f"The alpha is what is left after its loadings ({slopes}), which explain "
        f"{best.r_squared or 0:.0%} of its variance."
    )


def _smoothing(best: AuditedSeries) -> str:
    if best.unsmoothed_sharpe is None:
        return ""
    return (
        f"Its returns look smoothed, as stale prices or overlapping periods make them: each has a "
        f"correlation of {ratio(best.autocorrelation)} with the one before. That hides risk. "
        f"Without it the Sharpe ratio is about {ratio(best.unsmoothed_sharpe)}. The chance of luck "
        "allows for this."
    )


def _decay(best: AuditedSeries) -> str:
    if (decay := best.decay) is None:
        return ""
    text = (
        f"Its alpha was {percent(decay.before.alpha)} a year before {decay.date[:10]}, and "
        f"{percent(decay.after.alpha)} from then on"
        f"{', each after loadings of its own' if best.loadings else ''}."
    )
    if decay.p_value <= LUCK_LEVEL:
        return (
            f"{text} It has decayed: chance gives such a fall {chance(decay.p_value)} of the time."
        )
    return f"{text} Chance can explain that fall." if decay.p_value < 0.5 else text
