"""Every failure that Alphasieve raises on purpose. A message gives the cause and the remedy."""

from typing import TYPE_CHECKING

from alphasieve.schemas.remedies import Remedy, Wording, for_python, for_terminal

if TYPE_CHECKING:
    from alphasieve.schemas.brief import BriefReading


class AlphasieveError(Exception):
    """The root of the error tree. Its text is the cause, and then the remedy.

    Args:
        cause: What went wrong. It names no option or command.
        remedy: What to do about it, where that takes an option or a command.

    Example:
        >>> try:
        ...     alphasieve.load_data("no_such_data")
        ... except alphasieve.AlphasieveError as error:
        ...     print(type(error).__name__)
        DataError
    """

    def __init__(self, cause: str = "", remedy: Remedy | None = None) -> None:
        super().__init__(cause)
        self.cause, self.remedy = cause, remedy

    def worded(self, wording: Wording) -> str:
        """The message, with options and commands named as one way in names them."""
        return f"{self.cause} {self.remedy.worded(wording)}" if self.remedy else self.cause

    def __str__(self) -> str:
        return self.worded(for_python)


class UsageError(AlphasieveError):
    """A request, option or setting makes no sense whatever the data."""


class TransientError(AlphasieveError):
    """A service is down, busy or out of reach: the same request may succeed later."""


class NotFoundError(AlphasieveError):
    """No stored record has the id that was asked for."""


class StoreError(AlphasieveError):
    """The store cannot be read or written."""


class DataError(AlphasieveError):
    """Data cannot be read, or lacks what was asked of it."""


class VendorError(DataError):
    """A data vendor refused a request or could not be reached."""


class SealError(DataError):
    """The request needs bars that are sealed, or would break the seal."""


class StrategyError(AlphasieveError):
    """A strategy cannot be run as written."""


class ConfigParseError(StrategyError):
    """A strategy file is not well formed."""


class FormulaError(StrategyError):
    """A formula is not in the language, has the wrong types, or is past a limit."""


class FieldValidationError(FormulaError):
    """A formula names a field that the data does not have."""


class DesignError(AlphasieveError):
    """The designer could not produce a strategy for the brief."""


class BriefError(DesignError):
    """A brief cannot be followed as it stands, and nothing else is wanted."""

    def __init__(
        self, cause: str = "", remedy: Remedy | None = None, reading: "BriefReading | None" = None
    ) -> None:
        super().__init__(cause, remedy)
        self.reading = reading


class ExhaustedError(DesignError):
    """Every design that fits the brief has been run already."""


class DeclinedError(BriefError, ExhaustedError):
    """A language model says that no design can follow the brief."""


class LlmError(AlphasieveError):
    """A language model could not be reached, or gave no usable reply."""


class BudgetError(LlmError):
    """The next call to a language model could exceed the budget."""


class TrainingError(AlphasieveError):
    """Training broke down."""


class TrainingDataError(TrainingError):
    """The data is too short or too uniform to train on."""


class BacktestError(AlphasieveError):
    """A backtest could not produce figures that mean anything."""


class ClusterError(AlphasieveError):
    """A Dask cluster could not be reached, or lost the work."""


class CampaignError(AlphasieveError):
    """Too many of a campaign's cycles failed in a row."""


class StoppedError(AlphasieveError):
    """Long work was told to stop before it finished."""


def explain(error: BaseException, wording: Wording = for_terminal) -> str:
    """An error in words for the user, whether or not it was foreseen."""
    if isinstance(error, AlphasieveError):
        return error.worded(wording)
    if isinstance(error, OSError):
        return str(error)
    where = " Run with --debug to see where." if wording is for_terminal else ""
    return f"Unexpected {type(error).__name__}: {error}.{where}"
