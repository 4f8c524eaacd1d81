"""The built-in catalogue: the standard fields, and the names that finlab gives them."""

from alphasieve.schemas.fields import Category, FieldMetadata, Frequency

# Standard name, English, Chinese, lowest sound value, other names.
_Row = tuple[str, str, str, float | None, str]
_STANDARD: dict[tuple[Category, Frequency], tuple[_Row, ...]] = {
    ("price", "bar"): (
        ("open", "Open, adjusted if the data has adj_close", "還原開盤價", 0, "etl:adj_open"),
        ("high", "High, adjusted if the data has adj_close", "還原最高價", 0, "etl:adj_high"),
        ("low", "Low, adjusted if the data has adj_close", "還原最低價", 0, "etl:adj_low"),
        ("close", "Close, adjusted if the data has adj_close", "還原收盤價", 0, "etl:adj_close"),
        ("adj_close", "Close adjusted for dividends and splits", "調整後收盤價", 0, ""),
        ("raw_open", "Open as written", "開盤價", 0, "price:開盤價"),
        ("raw_high", "High as written", "最高價", 0, "price:最高價"),
        ("raw_low", "Low as written", "最低價", 0, "price:最低價"),
        ("raw_close", "Close as written", "收盤價", 0, "price:收盤價"),
        ("spread", "Ask less bid, in price units", "買賣價差", 0, ""),
    ),
    ("volume", "bar"): (
        ("volume", "Shares or units traded", "成交股數", 0, "price:成交股數"),
        ("turnover", "Value traded", "成交金額", 0, "price:成交金額"),
        ("trades", "Number of trades", "成交筆數", 0, "price:成交筆數"),
    ),
    ("valuation", "daily"): (
        ("market_value", "Market value", "市值", 0, "market_cap etl:market_value"),
        ("pe", "Price over earnings", "本益比", None, "pe_ratio price_earning_ratio:本益比"),
        ("pb", "Price over book", "股價淨值比", None, "pb_ratio price_earning_ratio:股價淨值比"),
        ("dividend_yield", "Dividend yield, %", "殖利率", 0, "price_earning_ratio:殖利率(%)"),
        ("carry", "A year's return if the curve of futures stays as it is", "持有收益", None, ""),
    ),
    ("fundamental", "quarterly"): (
        ("roe", "Return on equity, %", "股東權益報酬率", None, "fundamental_features:ROE稅後"),
        ("roe_ttm", "Return on equity over four quarters, %", "近四季股東權益報酬率", None, ""),
        (
            "roe_comprehensive",
            "Comprehensive income over equity, %",
            "綜合損益股東權益報酬率",
            None,
            "fundamental_features:ROE綜合損益",
        ),
        ("roa", "Return on assets, %", "資產報酬率", None, ""),
        (
            "eps",
            "Earnings per share of the period",
            "每股盈餘",
            None,
            "financial_statement:每股盈餘 fundamental_features:每股稅後淨利",
        ),
        ("eps_ttm", "Earnings per share over four quarters", "近四季每股盈餘", None, ""),
        ("bvps", "Book value per share", "每股淨值", None, ""),
        ("equity", "Shareholders' equity", "股東權益", None, ""),
        ("total_assets", "Total assets", "資產總額", 0, ""),
    ),
    ("fundamental", "monthly"): (
        ("monthly_revenue", "Revenue of the month", "當月營收", None, "monthly_revenue:當月營收"),
        (
            "revenue_yoy",
            "Monthly revenue against a year before, %",
            "營收年增率",
            None,
            "monthly_revenue:去年同月增減(%)",
        ),
    ),
}  # fmt: skip

INVENTED = {
    "price:成交量": "price:成交股數",
    "price:volume": "price:成交股數",
    "volumn": "volume",
    "price:开盘价": "price:開盤價",
    "price:最高价": "price:最高價",
    "price:最低价": "price:最低價",
    "price:收盘价": "price:收盤價",
    "price:本益比": "price_earning_ratio:本益比",
    "price:股價淨值比": "price_earning_ratio:股價淨值比",
    "price_earning_ratio:殖利率": "price_earning_ratio:殖利率(%)",
    "fundamental_features:本益比": "price_earning_ratio:本益比",
    "fundamental_features:股價淨值比": "price_earning_ratio:股價淨值比",
    "fundamental_features:每股盈餘": "financial_statement:每股盈餘",
    "fundamental_features:EPS": "financial_statement:每股盈餘",
    "monthly_revenue:去年同月增減": "monthly_revenue:去年同月增減(%)",
}
"""Names that exist nowhere, each with the one real name that it can mean."""

AMBIGUOUS = {
    "price:成交量": ("price:成交股數", "price:成交金額"),
    "fundamental_features:ROE": (
        "fundamental_features:ROE稅後",
        "fundamental_features:ROE綜合損益",
    ),
}
"""Names that exist nowhere, each with the several real names that it could mean."""


def standard_fields() -> tuple[FieldMetadata, ...]:
    """The fields of the built-in catalogue."""
    return tuple(
        FieldMetadata(
            canonical_name=name,
            category=category,
            frequency=frequency,
            description_en=english,
            description_zh=chinese,
            aliases=tuple(aliases.split()),
            valid_range=(lowest, None),
        )
        for (category, frequency), rows in _STANDARD.items()
        for name, english, chinese, lowest, aliases in rows
    )
