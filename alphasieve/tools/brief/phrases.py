"""The words of a brief that code understands, as patterns that ignore letter case."""

INDICATORS = {
    "rsi": r"rsi|relative strength index",
    "macd": r"macd",
    "ema": r"emas?|exponential(?: moving)? averages?",
    "sma": r"smas?|mas?|(?:simple )?moving[ -]averages?|golden cross",
    "bollinger": r"bollinger(?: bands?)?|z-?scores?",
    "stochastic": r"stoch(?:astics?)?",
    "cci": r"cci|commodity channel(?: index)?",
    "adx": r"adx|dmi|directional (?:movement|index)",
    "atr": r"atr|keltner|average true range",
    "mfi": r"mfi|money flow(?: index)?",
    "donchian": r"donchian|turtle",
    "roc": r"roc|rate of change",
}
THEMES = {
    "cross_section": r"cross[ -]section(?:al)?|rank(?:ing|ed)?|rotation|lead[ -]lag",
    "trend": r"trend(?:s|ing|[ -]following)?|momentum",
    "reversal": r"mean[ -]rever(?:sion|ting)|revers(?:als?|ion)|pullbacks?|dips?|contrarian"
    r"|oversold|overbought",
    "breakout": r"break[ -]?outs?",
    "volume": r"volume",
    "volatility": r"volatility",
    "calendar": r"calendar|seasonal(?:ity)?|weekdays?|(?:day|time) of (?:the )?(?:week|month|day)",
}
MODEL_KINDS = {
    "mlp": r"mlp|neural(?: net(?:work)?s?)?|deep learning",
    "gru": r"gru|lstm|rnn|recurrent",
    "linear": r"linear model|logistic(?: regression)?",
}
MODEL = r"train(?:ed|ing)?|models?|machine[ -]learning|ml|classifier"
SIDES = {
    "both": r"long(?:[ /-]| and )short|market[ -]neutral",
    "long": r"long[ -]only|only (?:go )?long|no short(?:s|ing)?|never short",
    "short": r"short[ -]only|only (?:go )?short",
}
SIMPLE = r"simple|single indicator|one indicator"
NEGATION = r"no|not|non|never|without|except|exclude|excluding|avoid|don['’]?t"

# A length with its unit. "20-day average" is a window, so days, weeks and months count only singly.
TIMEFRAME = (
    r"\d+ ?(?-i:m)|\d+[ -]?(?:mins?|minutes?|h|hrs?|hours?|secs?|seconds?)|1 ?(?:d|w|wk|mo)"
    r"|hourly|daily|weekly|monthly|(?-i:[MH]\d{1,2}|D1|W1)"
)

NICKNAMES = {
    r"s&p(?: ?500)?|sp500": ("SPX", "^GSPC", "SPY"),
    r"nasdaq(?: composite)?": ("COMP", "^IXIC"),
}

CURRENCIES = (
    "aud|btc|cad|chf|cnh|cny|czk|dkk|eth|eur|gbp|hkd|huf|jpy|mxn|nok|nzd|pln|sek|sgd|try|twd"
    "|usdt|usd|xag|xau|zar"
)

# Capitals that are jargon or emphasis, and so are not taken for a missing ticker.
NOT_TICKERS = frozenset(
    """
    ADK AI ALL ALWAYS AM AN AND ANY API ASAP AT AVOID BB BE BEST BOTH BPS BUT BUY BY CAGR CET CFD
    CPI CSV DAY DD DO DONT EOD EPS EST ET ETF ETFS EU FAST FED FEW FIND FOMC FOR FOREX FX GDP GMT
    GOOD HFT HIGH HOLD IBS IC IF IN IPO IS IT JSON KEEP LLM LONG LOW MAKE MAX MDD MIN MORE MUST
    NASDAQ NB NEVER NEW NO NOT NOTE NY NYSE OBV OF OHLC OHLCV OK ON ONE ONLY OOS OR PB PE PLEASE PM
    PNL PS RISK ROA ROE ROI RR RULE SAR SELL SHORT SL SLOW STOP TA TEST THE TO TP TRADE TSX TTM TWAP
    TWO TWSE UK US USA USE UTC VAR VERY VWAP WITH WMA YAML YOY YTD
    """.split()  # noqa: SIM905
) | frozenset(CURRENCIES.upper().split("|"))
