name: donchian_breakout
type: breakout
description: Buy a close above the channel, and sell a close below it.
parameters:
  window: 20
  exit_window: 20
logic:
  entry: close > lag(highest(high, window), 1)
  exit: close < lag(lowest(low, exit_window), 1)
  short_entry: close < lag(lowest(low, window), 1)
  short_exit: close > lag(highest(high, exit_window), 1)
metadata:
  names: [donchian breakout, donchian channel breakout, channel breakout, four week rule,
    4 week rule, 通道突破, 唐奇安通道突破]
  numbers: [window=exit_window, window exit_window]
  side: long
