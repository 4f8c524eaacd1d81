# The English words of a brief. Each key is a terminal of grammar.lark, and maps a meaning to its
# spellings. Letter case, hyphens, articles and the endings -s, -ed and -ing make no difference.
# The longest spelling wins. The names of known strategies are in catalogue/.

# These say nothing about a strategy, and are passed over. A word that could must not be here.
FILLER: >-
  of|in|on|is|are|be|been|being|was|were|has|have|had|its|their|they|them|this|that|these|those
  |which|i|i'd|i'm|i'll|i've|id|we|we'd|we've|you|me|my|us|our|please|pls|plz|thanks|thank you|thx|hi|hey
  |hello|ok|okay|just|simply|also|too|again|instead|now|currently|current|today|latest|same|some|any
  |want|wanna|need|would|would like|like to|i'd like|want to|need to|can|could|should|will|must|let
  |let's|lets|do|does|try|test|backtest|back test|check|run|see|find|look for|search for|explore
  |research|design|build|create|make|give|show|use|apply|add|set|put|keep|take|pick|select|choose
  |switch to|change to|trade|go|goes|get|stay|remain|move|come|turn|become|strategy|strategies|strat
  |system|idea|rule|signal|setup|approach|method|edge|filter|timing|indicator|oscillator|factor
  |portfolio|basket|universe|position|reading|level|line|index|indices|market|everything|all|one of
  |ones|those with|good|classic|standard|basic|plain|usual|typical|famous|well known|something
  |based|based on|driven|style|type|kind|annualized|annualised|realized|realised|historical|rolling
  |fixed|hard|initial|exactly|both|how about|what about|what if|what happens|how does|does it work
  |work|perform|whether|whichever comes first|whichever is first|whichever happens first|as follows
  |overall|combined|combine|combo|composite|blend|together|according to|than|fresh|still|already
  |all pairs|all symbols|each symbol|each stock|each pair|every stock|every symbol|own|help|here
  |there|very|really|actually|basically|maybe|say|so|as|into|rather|condition|±|+/-
UNKNOWN: >-
  short term|long term|medium term|all time high|all time low|spread|max drawdown|max dd
  |short interest|open interest|time of year|moving stop|market order|as well

WHEN: if|when|wen|whn|whenever|once|as soon as|every time|each time|any time|anytime|provided|provided that|upon|where|whose|among
WHILE: while|as long as|so long as|during
UNTIL: until|till|til
THEN: {"": then|->|=>|→|means, ":": "="}
WITH: with|w/|vs|versus|against|via
AND: and|&|&&|+|plus|but|as well as|along with
OR: or|nor|either
ONLY: only
NOT: >-
  no|not|non|never|without|w/o|except|except for|exclude|excluding|avoid|skip|don't|dont|doesn't|isn't|do not
  |unless|remove|get rid of|no more|drop the|other than|apart from|instead of|rather than
AT: at|@
BY: by
FOR: for
FROM: from|off|since
TO: to|..|...|~|through|thru
BETWEEN: between
WITHIN: within
OVER: over
AFTER: after|the day after|following
BEFORE: before
LATER: later
AGO: ago|earlier|back then
OUT_OF: out of
STEP: step|in steps of|step size|in increments of
MAX: max|maximum|cap|capped at|capped|up to|limit of|no longer than
PAST: past|last|most recent|recent|final
FIRST: first|1st
NEW: new
ROW: in a row|consecutive|consecutively|straight|running|successive|back to back|streak
PREVIOUS: {day: yesterday|previous day|prior day|prev day|the day before, bar: previous|prior|prev|previous bar|prior bar|last bar|previous candle}
TIMES: x|×|*|times|multiple of
TWICE: twice|double
STOCKS: stock|name|share|company|companies|symbol|ticker|asset|etf|equities|instrument|coin|currencies

VERB:
  buy: buy|go long|get long|enter long|long entry|open long|purchase|buy in|long position
  long: long|be long|stay long|invest|invested|be in the market|in the market
  fade: fade
  enter: enter|entry|entries|get in|open a position|open position
  short: short|go short|get short|sell short|short sell|enter short|short entry|open short|short position
  sell: sell|sell it|sell out|dump|exit long|close long|close the long|long exit
  buy_back: buy back|buy it back
  cover: cover|buy to cover|exit short|close short|close the short|short exit
  exit: >-
    exit|leave|get out|out|close position|close the position|close out|close it|close the trade|flat|go flat
    |flatten|cash|go to cash|move to cash|to cash|stay out|out of the market|liquidate|bail
HOLD: hold|hold it|holding period|hold time|holding time
TIME_STOP: time stop|time exit|time limit|timeout|time based exit
SIDE:
  long: long only|only long|only go long|only longs|only buy|buy only|long side|just long
  short: short only|only short|only go short|short side|just short
  both: >-
    long short|long/short|long and short|long & short|l/s|market neutral|dollar neutral|both sides
    |both directions|both ways|allow shorts|allow shorting|shorts allowed|with shorts|vice versa
    |stop and reverse|always in the market|reverse for shorts|opposite for shorts|mirror for shorts
OTHERWISE: >-
  otherwise|else|either fails|it fails|no longer true|no longer holds|that stops being true|if not
  |the rest of the time
OPPOSITE: opposite|reverse signal|opposite cross|reverse cross|reverse|crosses back|cross back|flips

SIGN:
  ">": >-
    >|above|greater than|higher than|more than|bigger than|larger than|exceed|beat|beyond the upper|gt|north of
  "<": >-
    <|below|dip below|dip under|pull back below|pull back under|under|beneath|less than|lower than|smaller than|lt|sub|south of
  ">=": ">=|≥|at least|no less than|at or above|minimum|min of|greater than or equal to"
  "<=": <=|≤|at most|no more than|at or below|less than or equal to
LATE_SIGN:
  ">=": or more|or higher|or above|or greater|or better
  "<=": or less|or lower|or below
BACK: back
CROSS:
  "0": cross|crossover|cross over strategy|xover|x over|break|pierce|breach
  "1": cross over|cross up|cross up through|break up through|reclaim|bullish cross|bullish crossover
  "-1": crossunder|cross down|cross down through|break down through|bearish cross|bearish crossover
TOUCH: {"0": touch|reach|hit|tag|return to|revert to|back to|back at|get to, "1": recover to|rally to, "-1": pull back to|pullback to|dip to|retest}
MOVE:
  "1": up|ups|rise|rose|risen|gain|rally|rallies|rallied|jump|climb|advance|surge|spike|higher|increase|slope up|pop|winning streak
  "-1": down|fall|fell|fallen|drop|decline|lose|lost|sink|plunge|crash|selloff|sell off|lower|decrease|slope down|tank|losing streak
DIP: dip|pullback|pull back|correction
GAP: gap
BREAKOUT: {"1": breakout|break out, "-1": breakdown|break down}
CANDLE: {"1": green|bullish candle|white candle, "-1": red|bearish candle|black candle}
POLARITY: {"1": positive, "-1": negative}
ZONE: {"1": overbought, "-1": oversold}
PATTERN:
  uptrend: uptrend|up trend|long term uptrend|bull market|trend is up|trend filter|trending up
  downtrend: downtrend|down trend|long term downtrend|bear market|trend is down|trending down
  heavy_volume: high volume|heavy volume|strong volume|big volume|volume spike|volume surge|volume confirmation
  light_volume: low volume|light volume|thin volume
  inside_bar: inside day|inside bar
  outside_bar: outside day|outside bar
  bullish_engulfing: bullish engulfing
  bearish_engulfing: bearish engulfing

PRICE: {price: price|px|stock price|share price, it: it}
CLOSE: close|closing price|close price|eod
OPEN: open|opening price|open price
NEXT_OPEN: next open|next day open|next day's open|tomorrow's open|next bar|next bar open|next day|next morning|tomorrow
EDGE: {"1": high, "-1": low}
VOLUME: volume|trading volume
REFERENCE: {entry: entry price|my entry|from entry|below entry|above entry|purchase price|cost basis, peak: peak|from the top|off the top|highest point}
AVERAGE:
  sma: sma|ma|dma|moving average|simple moving average|moving avg|mov avg|average|avg|mean|simple average|normal
  ema: ema|exponential|exponential moving average|exponential average|exponential ma
  wma: wma|weighted moving average
  dema: dema
  tema: tema
  kama: kama
INDICATOR:
  rsi: rsi|relative strength index
  macd: macd
  macd_hist: macd histogram|macd hist|histogram
  signal: signal line|macd signal|its signal|the signal|%d|d line
  stochastic: stochastic|stoch|%k|stochastic %k|slow stochastic|k line
  kd: kd|kdj
  stoch_rsi: stoch rsi|stochrsi|stochastic rsi
  williams: williams %r|williams r|williams|willr|%r
  cci: cci|commodity channel|commodity channel index
  adx: adx|dmi|directional movement|directional index
  plus_di: +di|di+|plus di
  minus_di: "minus di|-di|di-"
  mfi: mfi|money flow|money flow index
  roc: roc|rate of change
  cmo: cmo
  ibs: ibs|internal bar strength
  zscore: z score|zscore|z
  bias: bias
  bandwidth: bandwidth|band width|bollinger bandwidth|bollinger band width|bb width
  percent_b: "%b|percent b|bollinger %b"
  obv: obv|on balance volume
  sar: sar|psar
  vwap: vwap
  bollinger: bollinger|bollinger band|bb|bbands|boll
  keltner: keltner|keltner channel
  donchian: donchian|donchian channel
PIP: pip
SPEED: fast|slow|fast period|slow period
HEDGE: hedge ratio|rolling hedge ratio|hedged|beta hedged|beta neutral|rolling beta|rolling regression
ATR: atr|average true range
BAND:
  bollinger_upper: upper bollinger|upper bollinger band|upper bb|bollinger upper band|bb upper
  bollinger_lower: lower bollinger|lower bollinger band|lower bb|bollinger lower band|bb lower
  keltner_upper: upper keltner|upper keltner channel|upper keltner band
  keltner_lower: lower keltner|lower keltner channel|lower keltner band
  donchian_upper: upper donchian|upper donchian channel|donchian high
  donchian_lower: lower donchian|lower donchian channel|donchian low
  upper: upper band|upper channel|top band
  lower: lower band|lower channel|bottom band
  middle: middle band|mid band|midline|middle line|midband|middle bollinger band|middle bb|centre line|center line
DEVIATION: standard deviation|std|stdev|std dev|sd|sigma|σ
RETURN: return|performance|change|price change|total return|relative strength
DRAWDOWN: drawdown
SHARPE: sharpe ratio|risk adjusted return|return divided by volatility|return over volatility|return/volatility
BETA: beta
DISTANCE: distance
MOMENTUM: momentum|mom|price momentum
VOLATILITY: {volatility: volatility|volatile, vol: vol}
FIELD:
  pe: pe|p/e|pe ratio|p/e ratio|per ratio|price to earnings|price earnings|price/earnings
  pb: pb|p/b|pb ratio|p/b ratio|price to book|price/book|price book
  roe: roe|return on equity
  roa: roa|return on assets
  eps: eps|earnings per share
  dividend_yield: dividend yield|div yield|yield|dividend
  market_value: market cap|market value|mcap|market capitalization|market capitalisation
  revenue_yoy: revenue yoy|yoy revenue growth|revenue growth|sales growth|monthly revenue growth
  earnings_yield: earnings yield
  book_to_market: book to market
  turnover: turnover|value traded

UNIT:
  bar: bar|period|candle
  minute: minute|min
  m: m
  second: sec|second
  hour: hour|hr|hrs|h
  day: day|d|trading day|session|business day|trading session
  week: week|wk|wks|w
  month: month|mo|mth|mos
  quarter: quarter
  year: year|yr|yrs|y
PERIOD: {1h: hourly, 1d: daily, 1w: weekly, 1mo: monthly, quarterly: quarterly}
EVERY: every|each|once a|once per|per|end of each|end of every|start of each|start of every|beginning of each
CHART: chart|timeframe|time frame|tf|data
WEEKDAY: {"1": monday|mon, "2": tuesday|tue, "3": wednesday|wed, "4": thursday|thu|thur, "5": friday|fri, "6": saturday, "7": sunday}
MONTH:
  {"1": january|jan, "2": february|feb, "3": march, "4": april|apr, "5": may, "6": june|jun, "7": july|jul,
   "8": august|aug, "9": september|sep|sept, "10": october|oct, "11": november|nov, "12": december|dec}
MONTH_PART: {"1": start of|beginning of, "-1": end of}
DAY_RANGE: day's range|daily range|its range|bar's range
MONTH_EDGE: {"1": start of the month|beginning of the month|month start, "-1": end of the month|month end}
CITY: {America/New_York: new york|ny|et|est|new york time, Europe/London: london|london time, Asia/Tokyo: tokyo, UTC: utc|gmt}

STOP:
  stop_loss: stop|stop loss|stoploss|sl|cut losses|cut loss|stop out
  trailing_stop: trailing stop|trailing stop loss|trail|trailing sl|tsl|chandelier exit|chandelier stop
  take_profit: take profit|takeprofit|tp|target|profit target|price target|profit taking
OUTCOME: {take_profit: profit, stop_loss: loss}
ORDER:
  entry_stop: buy stop|buy stop order|buy on a stop
  entry_limit: buy limit|limit buy|buy limit order|limit order|buy with a limit order|buy on a limit
  short_entry_stop: sell stop|sell stop order|short stop order
  short_entry_limit: sell limit|short limit|limit short
SIZE: >-
  size|position size|sizing|per trade|each trade|per position|each position|per name|per stock|per symbol|of equity
  |of capital|of the account|of my account|of the portfolio|allocation|allocate|max position|max weight|in any one name
RISK_UNIT: r
RISK: risk|risk per trade
VOLATILITY_TARGET: target volatility|volatility target|target vol|vol target
LEVERAGE: leverage|levered|gross|gross exposure|margin
REBALANCE: rebalance|rebal|rebalancing frequency|reconstitute|rerank|re rank|refresh
WEIGHTING:
  equal: equal weight|equally weighted|equal size|ew|weighted equally|equal amounts
  inverse_volatility: inverse vol|inverse volatility|inverse vol weighted|inverse volatility weighted|vol weighted|volatility weighted|weight by inverse volatility|weight by inverse vol|vol scaled|volatility scaled
  market_value: cap weighted|market cap weighted|value weighted|weighted by market cap
NEUTRAL:
  sector: sector neutral|within sector|within each sector|by sector|neutral to sector
  industry: industry neutral|within industry|within each industry|by industry
BUFFER: >-
  buffer|keep within|keep until rank|until it drops out of the top|until they fall out of the top|until it leaves the top
  |until they leave the top|until it falls out of the top|until they drop out of the top

END: {"1": top, "-1": bottom}
MOST:
  "1": highest|best|largest|biggest|most|strongest|greatest|descending|highest first
  "-1": lowest|worst|smallest|least|weakest|calmest|ascending|lowest first
WINNER:
  "1": winner|gainer|best performing|best performer|top performing|top performer|outperformer|leader|strongest performer
  "-1": loser|decliner|worst performing|worst performer|underperformer|laggard|weakest performer
QUANTILE: {"10": decile, "20": quintile|fifth, "25": quartile, "33.3333": tercile|third}
RANK: rank|sort|rotation|rotate|rotate into|cross section|cross sectional|lead lag
THEME:
  value: value|cheap|cheapest|undervalued|deep value|cheapness
  -value: expensive|most expensive|priciest|overvalued
  quality: quality|high quality|profitable|profitability|most profitable
  -quality: junk|low quality|least profitable
  growth: growth|revenue momentum|sales momentum|fastest growing|high growth
  size: small cap|smallcap|size factor|small size|micro cap|smallest companies|smallest stocks
  -size: large cap|largecap|big cap|mega cap|largest companies|largest stocks|biggest companies|biggest stocks
  income: high dividend|high yield|income|high yielding
  safety: low debt|low leverage|strong balance sheet

IDEA:
  trend: trend|trend following|trendfollowing|trend follow
  reversal: mean reversion|mean reverting|mean revert|meanreversion|reversal|reversion|contrarian|bounce|rebound|weakness
  calendar: calendar|seasonal|seasonality|weekday|day of the week|day of the month|time of day|time of the month|calendar effect
MODEL:
  any: train|model|machine learning|ml|classifier
  mlp: mlp|neural|neural net|neural network|deep learning
  gru: gru|lstm|rnn|recurrent|recurrent network
  linear: linear model|logistic|logistic regression
SIMPLE: simple|single indicator|one indicator
ROLE:
  window: window|lookback|look back|length|lookback period|lookback window
  level: threshold|entry threshold
SWEEP: sweep|optimize|optimise|vary|scan|tune|grid|range
MARKET:
  us: us stocks|us equities|us market|american stocks|u.s. stocks
  taiwan: taiwan|taiwanese|twse
  china: china|chinese|a shares
  canada: canada|canadian|tsx
  fx: fx|forex
  crypto: crypto
  futures: futures
NUMBER:
  {"0": zero, "1": one|single, "2": two, "3": three, "4": four, "5": five, "6": six, "7": seven, "8": eight,
   "9": nine, "10": ten, "12": twelve, "14": fourteen, "15": fifteen, "20": twenty, "30": thirty, "50": fifty}
PERCENT: {"0.5": half}
SCALE: {"0.01": "%|percent|pct|per cent|pc", "0.0001": bps|bp|basis points}
MAGNITUDE: {"1000": k|thousand, "1000000": million, "1000000000": billion|bn}
HALF_DAY: {"0": am, "12": pm}
ORDINAL: st|nd|rd|th
COMMA: {"": ",", ":": ":"}
FULL_STOP: .|;|!|?
SLASH: /
LPAR: (|[
RPAR: )|]
