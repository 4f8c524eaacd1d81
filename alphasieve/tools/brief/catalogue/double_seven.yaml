name: double_seven
type: reversal
description: Above the 200-day average, buy the lowest close of seven, and sell the highest (Connors
  and Alvarez, 2008).
parameters:
  window: 7
logic:
  entry: close <= lowest(close, window) and close > sma(close, 200)
  exit: close >= highest(close, window)
  short_entry: close >= highest(close, window) and close < sma(close, 200)
  short_exit: close <= lowest(close, window)
metadata:
  names: [double seven, double 7, double 7s]
  numbers: [window]
  side: long
