name: narrow_range
type: breakout
description: After the narrowest bar of seven, buy a close above its high, and hold for five bars
  (Crabel, 1990).
parameters:
  window: 7
logic:
  entry: lag(high - low <= lowest(high - low, window), 1) and close > lag(high, 1)
  short_entry: lag(high - low <= lowest(high - low, window), 1) and close < lag(low, 1)
constraints:
  max_holding_bars: 5
metadata:
  names: [nr7, nr7 breakout, narrow range, narrow range breakout]
  numbers: [window]
  side: long
