name: turtle_breakout
type: breakout
description: Trade a close beyond the 20-day range, and leave at the other end of the 10-day range
  or at a stop of two ATRs.
parameters:
  window: 20
  exit_window: 10
logic:
  entry: close > lag(highest(high, window), 1)
  exit: close < lag(lowest(low, exit_window), 1)
  short_entry: close < lag(lowest(low, window), 1)
  short_exit: close > lag(highest(high, exit_window), 1)
constraints:
  stop_loss: 2 * atr(20) / close
metadata:
  names: [turtle, turtle breakout, turtle trading, turtle traders, 海龜, 海龜交易, 海龜交易法, 海龜交易法則,
    海龜突破]
  numbers: [window, window exit_window]
  side: both
