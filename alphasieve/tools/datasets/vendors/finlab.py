"""finlab: Taiwan's prices and fundamentals, each field a table of dates by stocks."""

import os
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from rapidfuzz import process

from alphasieve.atomic_write import draft_of
from alphasieve.schemas.dataset import FORMAT, ReportFrequency, Subscription, VendorFields
from alphasieve.schemas.errors import UsageError, VendorError
from alphasieve.schemas.remedies import Command, Remedy
from alphasieve.schemas.timeframe import DAILY
from alphasieve.schemas.venue import VENUES
from alphasieve.tools.data.arrow import symbol_column
from alphasieve.tools.data.reading import DataTable
from alphasieve.tools.datasets.vendors.retries import OutageError, with_retries
from alphasieve.tools.strategy.manifest import DataFieldManifest
from alphasieve.tools.strategy.standard_fields import INVENTED
from alphasieve.tools.text import listing

BAR_FIELDS = {
    "close": "price:收盤價",
    "open": "price:開盤價",
    "high": "price:最高價",
    "low": "price:最低價",
    "volume": "price:成交股數",
    "turnover": "price:成交金額",
    "trades": "price:成交筆數",
    "adj_close": "etl:adj_close",
}
_FILING_DATES = "etl:financial_statements_disclosure_dates"
_TOKENS = ("FINLAB_API_TOKEN", "FINLAB_ID_TOKEN")
_SECRETS = (*_TOKENS, "FINLAB_REFRESH_TOKEN", "FINLAB_SESSION_ID", "FINLAB_API_KEY")
# The longest usual step between rows, in days.
_STEPS: dict[ReportFrequency, int] = {"daily": 10, "monthly": 45, "quarterly": 135}


class Finlab:
    timeframes = ("1d",)

    def __init__(self, home: Path) -> None:
        try:
            import finlab.auth
            import finlab.data
            import finlab.exceptions
        except ImportError as error:
            raise UsageError(
                "finlab is not installed. Run: pip install 'alphasieve[finlab]'"
            ) from error
        self._finlab = finlab
        self._cache = home / "cache" / "finlab-fields.json"

    def catalogue(self) -> VendorFields:
        """The names that finlab offers now or, if it is out of reach, offered when last asked."""
        try:
            names = tuple(map(str, self._ask("its list of fields", self._finlab.data.search)))
            if not names:
                raise VendorError("finlab's list of fields came back empty.")
        except VendorError as error:
            cached = self._cached(error)
            warning = f"{error} Using the list of fields cached on {cached.listed_on}."
            return cached.but(warnings=(warning,))
        catalogue = VendorFields(listed_on=datetime.now(UTC).date(), fields=names)
        self._cache.parent.mkdir(parents=True, exist_ok=True)
        with draft_of(self._cache) as draft:
            draft.write_bytes(catalogue.model_dump_json().encode())
        return catalogue

    def bars(self, wanted: Subscription) -> DataTable:
        closes = self._frame(BAR_FIELDS["close"], wanted)
        traded = closes.notna().to_numpy()
        rows, owners = np.nonzero(traded)
        columns = {
            name: self._frame(field, wanted).reindex_like(closes).to_numpy(np.float64)[traded]
            for name, field in BAR_FIELDS.items()
        }
        keys = {
            "symbol": symbol_column(list(closes.columns), owners),
            "time": closes.index.to_numpy("datetime64[s]")[rows],
        }
        return DataTable("bars", pa.table(keys | columns), "finlab", (), DAILY, VENUES["taiwan"])

    def field(self, field: str, wanted: Subscription) -> DataTable:
        frame = self._frame(field, wanted)
        if not all(map(pd.api.types.is_numeric_dtype, frame.dtypes)):
            raise VendorError(f"finlab's {field} is not a table of numbers by date and stock.")
        frequency, periods, available = self._dates(field, frame, wanted)
        values = frame.to_numpy(np.float64)
        # A blank that follows a figure is kept, to end it.
        kept = ~np.isnan(values)
        kept[1:] |= kept[:-1].copy()
        rows, owners = np.nonzero(kept)
        table = pa.table(
            {
                "symbol": symbol_column(list(frame.columns), owners),
                "period_end": periods.astype("datetime64[D]")[rows],
                "frequency": symbol_column([frequency], np.zeros(len(rows), np.int64)),
                "available": np.broadcast_to(available, kept.shape)[kept].astype("datetime64[D]"),
            }
        )
        column = pa.field(_column_name(field), pa.float64(), metadata={"written": field})
        return DataTable("dated", table.append_column(column, [values[kept]]), f"finlab {field}")

    def _dates(
        self, field: str, frame: pd.DataFrame, wanted: Subscription
    ) -> tuple[ReportFrequency, np.ndarray, np.ndarray]:
        """The frequency, each row's period end, and the day on which each figure became known."""
        if all(re.fullmatch(r"\d{4}-Q[1-4]", str(label)) for label in frame.index):
            filed = self._frame(_FILING_DATES, wanted).reindex_like(frame).apply(pd.to_datetime)
            ends = pd.PeriodIndex(frame.index, freq="Q").end_time
            return "quarterly", ends.to_numpy(), filed.to_numpy("datetime64[s]")
        if not isinstance(frame.index, pd.DatetimeIndex):
            raise VendorError(f"finlab's {field} is not indexed by date or by Taiwan's quarters.")
        days = frame.index.to_numpy("datetime64[D]")
        if field.partition(":")[0].endswith("monthly_revenue"):
            # Its rows are dated by the filing deadline, in the month after the one reported.
            return "monthly", days.astype("datetime64[M]") - np.timedelta64(1, "D"), days[:, None]
        step = np.median(np.diff(days).view(np.int64)) if len(days) > 1 else 1
        frequency = next((name for name, most in _STEPS.items() if step <= most), None)
        return frequency or "annual", days, days[:, None]

    def _frame(self, field: str, wanted: Subscription) -> pd.DataFrame:
        # With no credentials finlab would open a browser and wait.
        if not (any(map(os.environ.get, _TOKENS)) or self._finlab.auth.get_session()):
            raise UsageError("finlab needs a login. Run: python -m finlab login")
        # Its own subclass fills and realigns in arithmetic, so it is made a plain frame.
        frame = pd.DataFrame(self._ask(field, lambda: self._finlab.data.get(field)))
        frame = frame.rename(columns=str)
        if wanted.symbols:
            frame = frame.loc[:, frame.columns.isin(wanted.symbols)]
        if wanted.start and field in BAR_FIELDS.values():
            frame = frame.loc[frame.index >= pd.Timestamp(wanted.start)]
        if frame.empty:
            raise VendorError(
                f"finlab has no {field} for {listing(wanted.symbols) or 'any stock'}."
            )
        return frame

    def _ask(self, what: str, request: Callable[[], Any]) -> Any:
        def attempt() -> Any:
            try:
                # finlab prints notices, and standard output may be promised to JSON.
                with redirect_stdout(sys.stderr):
                    return request()
            except OSError as error:
                raise OutageError(f"finlab cannot be reached ({type(error).__name__}).") from None
            except (self._finlab.exceptions.FinlabError, RuntimeError, ValueError) as error:
                raise VendorError(f"finlab did not give {what}: {_discreet(error)}") from None

        return with_retries(attempt)

    def _cached(self, failure: VendorError) -> VendorFields:
        try:
            cached = VendorFields.model_validate_json(self._cache.read_bytes())
        except (OSError, ValueError):
            raise VendorError(f"{failure} No list of its fields is cached yet.") from None
        if cached.format != FORMAT:
            raise VendorError(f"{failure} {self._cache} has the newer format {cached.format}.")
        return cached


def check_fields(fields: Sequence[str], offered: Sequence[str]) -> None:
    for field in fields:
        if field not in offered:
            near = [name for name, *_ in process.extract(field, offered, limit=3)]
            meant = [INVENTED[field]] if field in INVENTED else near
            raise UsageError(
                f"finlab has no field {field}. The nearest: {listing(meant)}.",
                Remedy(Command("data fetch --vendor finlab --list-fields"), " shows them all."),
            )


def is_bar_field(field: str) -> bool:
    """Whether a finlab field is one of the columns that bars always come with."""
    standard = DataFieldManifest().get_field(field)
    return standard is not None and standard.frequency == "bar"


def _column_name(field: str) -> str:
    standard = DataFieldManifest().get_field(field)
    return standard.canonical_name if standard else re.sub(r"\W+", "_", field).strip("_")


def _discreet(error: Exception) -> str:
    """An error's text without credentials, and without addresses, whose queries are signed."""
    text = re.sub(r"https?://\S+", "(an address)", str(error))
    for secret in filter(None, map(os.environ.get, _SECRETS)):
        text = text.replace(secret, "(hidden)")
    return text
