name: connors_rsi2
type: reversal
description: Buy a very low 2-bar RSI above the 200-day average, and sell a close above the 5-day
  one (Connors and Alvarez, 2008).
parameters:
  level: 10
logic:
  entry: rsi(close, 2) < level and close > sma(close, 200)
  exit: close > sma(close, 5)
  short_entry: rsi(close, 2) > 100 - level and close < sma(close, 200)
  short_exit: close < sma(close, 5)
metadata:
  names: [connors rsi2, connors rsi(2), connors 2 period rsi, larry connors rsi2, larry connors
      rsi(2), rsi2 connors]
  numbers: [level]
  side: long
