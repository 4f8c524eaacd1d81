name: keltner_breakout
type: breakout
description: Buy a close above the upper Keltner channel, and sell a close below its middle.
parameters:
  window: 20
  level: 2
logic:
  entry: close > ema(close, window) + level * atr(window)
  exit: close < ema(close, window)
  short_entry: close < ema(close, window) - level * atr(window)
  short_exit: close > ema(close, window)
metadata:
  names: [keltner breakout, keltner channel breakout]
  numbers: [window, window level]
  side: long
