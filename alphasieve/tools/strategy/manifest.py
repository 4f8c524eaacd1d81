"""The fields of a dataset: its own columns, and the standard names that mean the same."""

import re
from collections.abc import Iterable, Mapping

import numpy as np
from pydantic import Field

from alphasieve.schemas.fields import FieldCheck, FieldMetadata, GroupMetadata
from alphasieve.schemas.record import Record
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.splits import FACTOR
from alphasieve.tools.formulas import Term, fields_in
from alphasieve.tools.formulas.groups import STANDARD_GROUPS, group_labels, group_names
from alphasieve.tools.formulas.market_value import (
    MARKET_VALUE,
    hides_traded_prices,
    shares_field,
    uses_profile_shares,
)
from alphasieve.tools.strategy.standard_fields import AMBIGUOUS, INVENTED, standard_fields
from alphasieve.tools.text import closest, counted

# These prefixes say how a column was made, and not what it measures.
_MADE = re.compile(r"^(derived|reported)_")
# Only these standard fields are in percent. For example, `equity_pct` is not equity.
_PERCENT = re.compile(r"^(roe|roe_ttm|roa|dividend_yield|revenue_yoy|yoy)_(pct|percent)$")
# These apply only to monthly data. finlab gives revenue in thousands of Taiwan dollars too.
_MONTHLY = {"revenue": "monthly_revenue", "revenue_k_twd": "monthly_revenue", "yoy": "revenue_yoy"}


class DataFieldManifest(Record):
    """The fields that formulas can read, with every name that each of them has.

    With no arguments, this is the built-in catalogue of standard and finlab fields. The manifest
    of a dataset is `FieldValidator(load_data(name)).manifest`.

    Attributes:
        dataset: The name of the dataset, or `None` for the built-in catalogue.
        fields: The description of each field.
        groups: The groups, such as `sector`, that `group_rank` and `neutralize` take.

    Example:
        >>> from alphasieve import DataFieldManifest
        >>> DataFieldManifest().validate_field("clsoe").suggestions[0]
        'close'
    """

    dataset: str | None = None
    fields: tuple[FieldMetadata, ...] = Field(default_factory=standard_fields)
    groups: tuple[GroupMetadata, ...] = Field(
        default_factory=lambda: tuple(GroupMetadata(name=name) for name in STANDARD_GROUPS)
    )

    def names(self) -> dict[str, str]:
        """Map every accepted name to the canonical name of its field.

        Example:
            >>> DataFieldManifest().names()["pb_ratio"]
            'pb'
        """
        return {name: field.canonical_name for field in self.fields for name in field.names}

    def group_names(self) -> tuple[str, ...]:
        """List the names of the groups.

        Example:
            >>> DataFieldManifest().group_names()
            ('sector', 'industry', 'exchange')
        """
        return tuple(group.name for group in self.groups)

    def get_field(self, name: str) -> FieldMetadata | None:
        """Find a field, or return `None` if no field has this name.

        Args:
            name: A canonical name or an alias.

        Example:
            >>> DataFieldManifest().get_field("roe").frequency
            'quarterly'
        """
        return next((field for field in self.fields if name in field.names), None)

    def get_aliases(self, name: str) -> tuple[str, ...]:
        """List the aliases of a field. A name that is not valid has none.

        Args:
            name: A canonical name or an alias.

        Example:
            >>> DataFieldManifest().get_aliases("close")
            ('etl:adj_close',)
        """
        field = self.get_field(name)
        return field.aliases if field else ()

    def get_fields_by_category(self, category: str) -> tuple[FieldMetadata, ...]:
        """List the fields of one category.

        Args:
            category: `price`, `volume`, `valuation`, `fundamental` or `other`.

        Example:
            >>> [f.canonical_name for f in DataFieldManifest().get_fields_by_category("volume")]
            ['volume', 'turnover', 'trades']
        """
        return tuple(field for field in self.fields if field.category == category)

    def validate_field(self, name: str) -> FieldCheck:
        """Check a name, and suggest up to three valid ones if it is wrong, the likeliest first.

        Args:
            name: The name to check.

        Example:
            >>> DataFieldManifest().validate_field("close")
            FieldCheck(is_valid=True, suggestions=())
        """
        names = self.names()
        if name in names:
            return FieldCheck(True, ())
        # The table before a colon is shared by many names, so only what follows it is compared.
        word = _last_part(name)
        words: dict[str, list[str]] = {}
        for known in names:
            words.setdefault(_last_part(known), []).append(known)
        meant = [
            *AMBIGUOUS.get(name, ()),
            INVENTED.get(name, ""),
            *words.get(word, ()),
            *(known for near in closest(word, words) for known in words[near]),
            *(known for known in names if word in known.casefold().split("_")),
        ]
        one_per_field: dict[str, str] = {}
        for known in meant:
            if known in names:
                one_per_field.setdefault(names[known], known)
        return FieldCheck(False, tuple(one_per_field.values())[:3])


def _last_part(name: str) -> str:
    return name.rpartition(":")[2].strip().casefold()


def manifest_of(market: Market | None) -> DataFieldManifest:
    """Describe a dataset's fields. With no dataset, give the built-in catalogue."""
    if market is None:
        return DataFieldManifest()
    standard = {field.canonical_name: field for field in standard_fields()}
    candidates = _candidates(market, standard)
    written = [info.written for info in market.field_info.values()]
    fields = []
    for name, info in market.field_info.items():
        # Where several columns could be one standard field, none of them gets its names.
        meant = [standard[key] for key, columns in candidates.items() if columns == [name]]
        aliases = [alias for field in meant for alias in field.names]
        if ":" in info.written and written.count(info.written) == 1 and not meant:
            aliases.append(info.written)
        like = next((standard[key] for key, columns in candidates.items() if name in columns), None)
        described = like or FieldMetadata(
            canonical_name=name,
            category="other" if info.frequency in ("bar", "daily") else "fundamental",
            description_en=f"The data's column {info.written}",
            description_zh=f"資料欄位 {info.written}",
        )
        particulars = {
            "canonical_name": name,
            "frequency": info.frequency,
            "aliases": tuple(alias for alias in aliases if alias not in market.field_info),
            "warning": "It is zero on every bar." if _all_zero(market, name) else None,
        }
        fields.append(described.model_copy(update=particulars))
    if MARKET_VALUE not in candidates and (shares_field(market) or uses_profile_shares(market)):
        fields.append(_computed_market_value(market, standard[MARKET_VALUE]))
    groups = tuple(_group(market, name) for name in group_names(market))
    return DataFieldManifest(dataset=market.name, fields=tuple(fields), groups=groups)


def market_value_warnings(terms: Iterable[Term], manifest: DataFieldManifest) -> tuple[str, ...]:
    """What a user should know, if some formulas read a market value that is only estimated."""
    field = manifest.get_field(MARKET_VALUE)
    if field and field.warning and any(MARKET_VALUE in fields_in(term) for term in terms):
        return (f"market_cap is an estimate here. {field.warning}",)
    return ()


def _computed_market_value(market: Market, standard: FieldMetadata) -> FieldMetadata:
    shares, doubts = shares_field(market), []
    if shares is None:
        doubts.append(
            "It is not point in time. It uses the one number of shares in each profile, so "
            "earlier values include later issues and buybacks."
        )
        if {"adj_close", FACTOR}.isdisjoint(market.fields):
            doubts.append("With no adj_close, the prices are assumed to be adjusted for splits.")
        if lacking := [symbol for symbol in market.symbols if not market.profile_shares(symbol)]:
            doubts.append(f"It is undefined for {counted(len(lacking), 'symbol')} with no shares.")
    if hides_traded_prices(market):
        doubts.append(
            "Turnover shows that the prices are adjusted and not the traded ones, so it is too "
            "large or too small by a different factor for each symbol."
        )
    return standard.but(
        frequency="bar",
        description_en=f"Market value: {shares or 'shares in the profile'} times the traded price",
        warning=" ".join(doubts) or None,
    )


def _group(market: Market, name: str) -> GroupMetadata:
    labels = group_labels(market, name, market.symbols)
    return GroupMetadata(name=name, count=len(set(labels) - {None}), ungrouped=labels.count(None))


def _candidates(market: Market, standard: Mapping[str, FieldMetadata]) -> dict[str, list[str]]:
    """Find the columns that could be each standard field."""
    known = {name: key for key, field in standard.items() for name in field.names}
    candidates: dict[str, list[str]] = {}
    for name, info in market.field_info.items():
        stem = _PERCENT.sub(r"\1", _MADE.sub("", name))
        if info.frequency == "monthly" and (stem != "yoy" or _has_monthly_revenue(market)):
            stem = _MONTHLY.get(stem, stem)
        key = name if name in standard else known.get(info.written) or known.get(stem)
        if key is not None:
            candidates.setdefault(key, []).append(name)
    candidates |= {key: [key] for key in candidates if key in market.field_info}
    if "roe" not in candidates and "roe_ttm" in candidates:
        candidates["roe"] = candidates["roe_ttm"]
    return candidates


def _has_monthly_revenue(market: Market) -> bool:
    return any(
        info.frequency == "monthly" and "revenue" in name
        for name, info in market.field_info.items()
    )


def _all_zero(market: Market, name: str) -> bool:
    if name not in ("volume", "turnover", "trades"):
        return False
    columns = [
        bars.columns[name]
        for bars in market.stored
        if name in bars.columns and not market.references.issuperset(bars.symbols)
    ]
    return bool(columns) and not any(column[-1] > 0 or np.any(column > 0) for column in columns)
