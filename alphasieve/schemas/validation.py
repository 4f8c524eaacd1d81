"""What validation finds in a strategy file or a script."""

from alphasieve.schemas.record import Record


class Placed(Record):
    """Something that has a place in a strategy or a script."""

    path: str = ""
    """The key in the strategy, such as `logic.entry`; empty for a script or a whole file."""
    line: int | None = None
    """Lines and columns count characters from 1. A config given as a dict has neither."""
    column: int | None = None

    def _place(self) -> str:
        position = "" if self.line is None else f"line {self.line}, column {self.column}"
        parts = [part for part in (position, self.path) if part]
        return ", ".join(parts) + ": " if parts else ""


class Finding(Placed):
    """One error or warning."""

    kind: str
    message: str
    name: str | None = None
    """The name at fault, if there is one."""
    suggestions: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self._place() + self.message


class Correction(Placed):
    """A change of spelling that cannot change the meaning."""

    original: str
    corrected: str
    confidence: float
    reason: str
    applied: bool = False

    def __str__(self) -> str:
        return f"{self._place()}{self.original} -> {self.corrected} ({self.reason})"


class ValidationResult(Record):
    """Everything that validation found, in the order of the file.

    Attributes:
        is_valid: Whether there is no error. A valid strategy may still have warnings.
        errors: The faults that must be corrected. Each has a `kind`, a `message` and a place.
        warnings: The things that are probably mistakes, but do not stop a run.
        corrections: The corrections that were applied. If no fix was asked for, these are the
            ones that a fix would apply.

    Example:
        >>> from alphasieve import FieldValidator
        >>> result = FieldValidator().validate({"name": "up", "logic": {"entry": "clsoe > open"}})
        >>> result.errors[0].path, result.corrections[0].corrected
        ('logic.entry', 'close')
    """

    is_valid: bool
    errors: tuple[Finding, ...] = ()
    warnings: tuple[Finding, ...] = ()
    corrections: tuple[Correction, ...] = ()
