name: death_cross
type: trend
description: Sell short when the fast average crosses below the slow one, and cover when it crosses
  back.
parameters:
  fast: 50
  slow: 200
logic:
  short_entry: crosses_below(sma(close, fast), sma(close, slow))
  short_exit: sma(close, fast) > sma(close, slow)
metadata:
  names: [death cross, dead cross, 死亡交叉, 死叉]
  numbers: [fast slow]
