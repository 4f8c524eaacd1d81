"""What a column of timestamps means: instants or days, and their timeframe."""

import re
from zoneinfo import ZoneInfo

import numpy as np
from numpy.typing import NDArray

from alphasieve.schemas.errors import UsageError
from alphasieve.schemas.remedies import TIMEZONE, Remedy
from alphasieve.schemas.timeframe import DAILY, MONTHLY, WEEKLY, Timeframe
from alphasieve.schemas.venue import Venue
from alphasieve.tools.arrays import Bools, Times
from alphasieve.tools.data.reading.dates import FileClock
from alphasieve.tools.data.reading.raw_table import Codes, RawTable
from alphasieve.tools.data.reading.timestamps import DAY, Timestamps
from alphasieve.tools.data.sessions import in_regular_hours

Steps = NDArray[np.int64]
_SAMPLE = 2_000  # steps of one symbol
_ENOUGH = 8  # steps, for a symbol to have a timeframe unlike the rest of its file
_HOUR = 3_600
# The share of times within an exchange's hours. Futures trade nearly all day, so any clock has 0.9.
_LEAST_FIT = (0.85, 0.98)


def read_days(raw: RawTable, stamps: Timestamps) -> Times:
    """The day of each stamp, in the time zone that the user gave, if the stamps are instants."""
    return on_clock(raw, stamps).astype("datetime64[D]").astype("datetime64[s]")


def read_instants(
    raw: RawTable, stamps: Timestamps, symbols: Codes, venue: Venue | None = None
) -> Times:
    """The stamps in UTC."""
    if stamps.instants is not None and not np.isnat(stamps.instants).any():
        return stamps.instants
    clock = chosen_clock(raw) or _headed_clock(raw.headers[stamps.column])
    if clock is None and venue and (clock := _exchange_clock(stamps, venue)):
        raw.warn(
            f"the times have no zone. They fit the hours of {venue.calendar} in {venue.timezone}, "
            "and were read so. If that is wrong, give ",
            TIMEZONE,
            ".",
        )
    if clock is None:
        raw.warn(
            "the times have no zone and were read as UTC. If they are not, give ",
            TIMEZONE,
            ", such as America/New_York, UTC-5, or America/New_York+7 for a MetaTrader broker.",
        )
    instants = stamps.shown if clock is None else clock.to_utc(stamps.shown)
    if stamps.instants is not None:
        instants = np.where(np.isnat(stamps.instants), instants, stamps.instants)
    if clock is not None:
        _settle_clock_changes(raw, stamps, symbols, clock, instants)
    return instants


def chosen_clock(raw: RawTable) -> FileClock | None:
    name = raw.options.timezone
    clock = FileClock.parse(name) if name else None
    if name and clock is None:
        raise UsageError(
            f"{name!r} is not a time zone.",
            Remedy(
                "For ",
                TIMEZONE,
                ", use a name such as Europe/Athens, an offset such as UTC-5, or both, as in "
                "America/New_York+7.",
            ),
        )
    return clock


def is_midnight(times: Times) -> Bools:
    seconds = times.view(np.int64)
    return np.asarray(seconds // DAY * DAY == seconds)  # numpy divides far faster than it takes %


def on_clock(raw: RawTable, stamps: Timestamps) -> Times:
    clock = chosen_clock(raw)
    if clock is None or stamps.instants is None:
        return stamps.shown
    is_settled = np.isnat(stamps.instants) | is_midnight(stamps.shown)
    return np.where(is_settled, stamps.shown, clock.shows(stamps.instants))


def _exchange_clock(stamps: Timestamps, venue: Venue) -> FileClock | None:
    """The exchange's own clock, if the times fit its hours on that clock, and less so in UTC."""
    if venue.calendar is None:
        return None
    clock, shown = FileClock(ZoneInfo(venue.timezone)), stamps.shown
    shown = shown[:: len(shown) // _SAMPLE + 1]
    local = clock.to_utc(shown)
    if np.isnat(local).any():
        return None
    as_local, as_utc = (in_regular_hours(times, venue).mean() for times in (local, shown))
    return clock if as_local > max(as_utc, _LEAST_FIT[venue.market == "futures"]) else None


def _headed_clock(header: str) -> FileClock | None:
    """The zone in a header such as `Gmt time`, `Time (EET)` or `Europe/London`."""
    named = re.search(r"\((.+)\)|(?:\b|_)(gmt|utc)(?:\b|_)", header, re.IGNORECASE)
    return FileClock.parse(named[1] or named[2] if named else header)


def _settle_clock_changes(
    raw: RawTable, stamps: Timestamps, symbols: Codes, clock: FileClock, instants: Times
) -> None:
    """Fill in the hour that a clock repeats: the second pass starts where a symbol goes back."""
    rows = np.flatnonzero(np.isnat(instants))
    if len(rows) == 0:
        return
    own = stamps.shown[symbols == symbols[rows[0]]]
    latest: dict[int, np.datetime64] = {}
    for row in map(int, rows if own[0] <= own[-1] else rows[::-1]):
        first, second = clock.instants(stamps.shown[row])
        if second < first:
            raise raw.error(
                row,
                stamps.column,
                f"does not exist in {clock.zone}, because the clocks skipped it.",
                Remedy("Check ", TIMEZONE, "."),
            )
        before = latest.get(symbols[row])
        is_repeat = before is not None and first <= before <= second
        instants[row] = latest[symbols[row]] = second if is_repeat else first
    raw.warn(
        f"{len(rows)} time(s), from {raw.unit} {raw.lines[rows[0]]}, are in an hour that the "
        "clocks repeated. The order of the rows decided which pass each belongs to."
    )


def steps_by_symbol(times: Times, symbols: Codes, count: int) -> list[Steps]:
    """For each symbol, an even sample of the seconds between its successive times."""
    seconds = times.view(np.int64)
    if (symbols[1:] < symbols[:-1]).any():
        order = np.argsort(symbols.astype(np.min_scalar_type(count)), kind="stable")
        seconds, symbols = seconds[order], symbols[order]
    steps = []
    starts = np.searchsorted(symbols, np.arange(1, count, dtype=symbols.dtype))
    for own in np.split(seconds, starts):
        ordered = np.sort(own) if (own[1:] < own[:-1]).any() else own
        at = np.linspace(1, len(own) - 1, min(len(own) - 1, _SAMPLE)).round().astype(np.intp)
        sample = ordered[at] - ordered[at - 1]
        steps.append(sample[sample > 0])
    return steps


def infer_timeframes(steps: list[Steps]) -> list[Timeframe] | None:
    """Each symbol's timeframe. A symbol with too few bars gets that of the whole file."""
    lengths = [_nominal(own) for own in steps]
    pooled = np.concatenate(lengths)
    if len(pooled) == 0:
        return None
    usual, _ = _usual(pooled)
    found = [_usual(own) if len(own) >= _ENOUGH else (usual, 1.0) for own in lengths]
    return [Timeframe(own if share >= 0.4 or own < usual else usual) for own, share in found]


def _nominal(steps: Steps) -> Steps:
    """Days, weeks and months at their nominal lengths, whatever holidays and clocks did to them."""
    days = steps / DAILY.seconds
    return np.select(
        [steps < 23 * _HOUR, (days > 5.5) & (days < 8.5), (days > 26.5) & (days < 35.5)],
        [steps, WEEKLY.seconds, MONTHLY.seconds],
        DAILY.seconds,
    )


def _usual(steps: Steps) -> tuple[int, float]:
    """The shortest step that is common, and its share. Longer ones are nights and missing bars."""
    lengths, counts = np.unique(steps, return_counts=True)
    at = np.argmax(3 * counts >= counts.max())
    return int(lengths[at]), float(counts[at] / len(steps))
