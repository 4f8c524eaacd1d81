"""The split of time, the sealed holdout, and the ledger of trials."""

from alphasieve.schemas.record import Instant, Keyed, Record


class Split(Record):
    """Training runs up to `validation_start`, validation up to `holdout_start`."""

    validation_start: Instant
    holdout_start: Instant


class Probe(Record):
    """The ups and downs of a short run of bars, by which a renamed series is recognised."""

    timeframe: str
    start: int
    """The first bar's time, in seconds since 1970."""
    moves: str


class Look(Record):
    """The holdout was shown to the user, outside any test."""

    at: Instant
    command: str
    through: Instant


class Opening(Record):
    """The holdout was spent on one test. The outcome is kept elsewhere, out of research's reach."""

    number: int
    operation_id: str
    at: Instant
    through: Instant
    continued_by: tuple[str, ...] = ()
    """Operations that finished this very test after the first one was interrupted."""

    @property
    def operations(self) -> tuple[str, ...]:
        return (self.operation_id, *self.continued_by)


class Seal(Keyed):
    """Belongs to some symbols between two dates, whatever file or dataset they come in."""

    symbols: tuple[str, ...]
    start: Instant
    end: Instant
    probes: tuple[Probe, ...]
    split: Split
    openings: tuple[Opening, ...] = ()
    looks: tuple[Look, ...] = ()
    retired: tuple[Opening, ...] = ()
    """Openings of earlier holdouts, which have since become research data."""
    joined: tuple[str, ...] = ()
    """Other seals, whose ledgers hold trials that used these symbols too."""


class UnsealedUse(Keyed):
    """Prices that were used by hand before they had a seal. Trials are counted under its id."""

    symbols: tuple[str, ...]
    start: Instant
    end: Instant
    probes: tuple[Probe, ...]
    looks: tuple[Look, ...] = ()
    """For each command, when it was first run and the latest bar that it has shown."""

    def with_look(self, look: Look) -> "UnsealedUse":
        same = [look, *(other for other in self.looks if other.command == look.command)]
        joined = look.but(at=min(k.at for k in same), through=max(k.through for k in same))
        others = (other for other in self.looks if other.command != look.command)
        looks = sorted([*others, joined], key=lambda k: k.at)
        return self.but(end=max(self.end, look.through), looks=looks)


class RowSeal(Keyed):
    """Belongs to the rows of a table, whatever file they come in and in whatever order."""

    columns: tuple[str, ...]
    """Those from which a row gets its key."""
    sketch: tuple[str, ...]
    """The smallest keys, by which the table is recognised."""
    seen: tuple[str, ...] = ()
    """Files with the keys of the rows that research has had."""
    openings: tuple[str, ...] = ()
    """The operations that tested on the sealed rows, in order."""


class Trials(Record):
    count: int = 0
    independent: float = 0
    """How many uncorrelated trials would give luck the same chances."""

    def __add__(self, other: "Trials") -> "Trials":
        return Trials(
            count=self.count + other.count, independent=self.independent + other.independent
        )


class LedgerEntry(Keyed):
    """The trials of one strategy. The id is what was tried, so a repeat adds nothing."""

    seal: str
    at: Instant
    command: str
    strategy_name: str
    trials: Trials
    until: Instant | None = None
    """The trials were scored on the bars before this. Unset, they may have seen any bar."""
    later: int = 0
    """How many of them went on to be scored on later bars, as the chosen point of a grid does."""
