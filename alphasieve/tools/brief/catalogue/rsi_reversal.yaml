name: rsi_reversal
type: reversal
description: Buy when RSI is oversold, and sell when it is overbought.
parameters:
  window: 14
  oversold: 30
  overbought: 70
logic:
  entry: rsi(close, window) < oversold
  exit: rsi(close, window) > overbought
  short_entry: rsi(close, window) > overbought
  short_exit: rsi(close, window) < oversold
metadata:
  names: [rsi overbought oversold, rsi oversold overbought, rsi overbought/oversold, rsi oversold/overbought,
    wilder rsi, rsi超買超賣]
  numbers: [window, oversold overbought, window oversold overbought]
  side: long
