"""Conditions on the calendar and the clock.

A rule is read at a close and filled at the next open. So "buy on Monday" has a second form, which
is true on the session before.
"""

from alphasieve.schemas.brief import Condition
from alphasieve.schemas.timeframe import DAILY
from alphasieve.tools.brief.conditions import both
from alphasieve.tools.brief.meaning.context import Context, Parts, UnclearError
from alphasieve.tools.brief.meaning.wishes import Span, Test

_FUNCTIONS = {
    "WEEKDAY": ("day_of_week()", "next_session_weekday()"),
    "MONTH": ("month()", "next_session_month()"),
}
_SINCE_START, _UNTIL_END = "trading_day_of_month()", "trading_days_to_month_end()"


def _dated(today: str, ahead: str | None, context: Context) -> Test:
    if context.timeframe > DAILY:
        raise UnclearError(f"Days cannot be told on {context.timeframe} bars.")
    condition = Condition(formula=today, mirror=today, subject="date")
    return Test(condition, ahead=ahead if context.timeframe == DAILY else None)


def dates(parts: Parts, context: Context) -> Test | list[Test | None]:
    words = parts.words(*_FUNCTIONS)
    if len({word.kind for word in words}) > 1:
        raise UnclearError
    values = [int(word.meaning) for word in words]
    if parts.sign("MONTH_PART") < 0:  # the end of April is the start of May
        values = [values[0] % 12 + 1]

    def among(function: str) -> str:
        if not parts.has("TO", "DASH", "BETWEEN"):
            return " or ".join(f"{function} == {value}" for value in values)
        first, last = values
        return f"{function} >= {first} {'and' if first <= last else 'or'} {function} <= {last}"

    today, ahead = map(among, _FUNCTIONS[words[0].kind])
    if not parts.has("CLOSE"):
        return _dated(today, ahead, context)
    context.notes.append("An order that is decided at a close fills at the next open.")
    return [_dated(today, None, context), None]  # the day is followed, and its close is not


def month_day(parts: Parts, context: Context) -> Test:
    units = [word.meaning for word in parts.words("UNIT")]
    count, edge = round(float(parts.meaning("NUMBER") or 1)), parts.sign("MONTH_EDGE")
    if before := parts.first(Span):
        count = round(before.count.low)
        if edge > 0 or before.unit != "day" or before.count.high:
            raise UnclearError
        return _dated(f"{_UNTIL_END} == {count}", f"{_UNTIL_END} == {count + 1}", context)
    if units not in ([], ["day"] if parts.has("MONTH") else ["day", "month"]) or count < 1:
        raise UnclearError
    if parts.has("PAST") or edge < 0:
        ahead = f"{_UNTIL_END} == 1" if count == 1 else f"1 <= {_UNTIL_END} <= {count}"
        today = f"{_UNTIL_END} < {count}"
    elif parts.has("ORDINAL") and count > 1:
        context.notes.append("Days of the month are counted in trading days.")
        today, ahead = f"{_SINCE_START} == {count}", f"{_SINCE_START} == {count - 1}"
    else:
        today = f"{_SINCE_START} <= {count}"
        ahead = f"{_UNTIL_END} == 0" + (f" or {_SINCE_START} < {count}" if count > 1 else "")
    if month := parts.meaning("MONTH"):
        days = zip((today, ahead), _FUNCTIONS["MONTH"], strict=True)
        today, ahead = (both([day, f"{function} == {month}"]) for day, function in days)
    return _dated(today, ahead, context)


def clock(parts: Parts, context: Context) -> Test:
    if not context.timeframe.is_intraday:
        raise UnclearError(f"The time of day cannot be told on {context.timeframe} bars.")
    times = [word.meaning for word in parts.words("TIME")]
    if any(time > "24:00" or time[3:] > "59" for time in times):
        raise UnclearError("That is not a time of day.")
    times = ["00:00"] * parts.has("BEFORE") + times + ["24:00"] * parts.has("AFTER")
    context.city = parts.meaning("CITY") or context.city
    quoted = ", ".join(f'"{text}"' for text in (*times, context.city) if text)
    formula = f"{'time_is' if parts.has('AT') else 'time_between'}({quoted})"
    return Test(Condition(formula=formula, mirror=formula, subject="time"))


RULES = (dates, month_day, clock)
