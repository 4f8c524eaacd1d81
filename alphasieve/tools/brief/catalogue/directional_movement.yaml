name: directional_movement
type: trend
description: Follow the stronger directional indicator while ADX shows a trend (Wilder, 1978).
parameters:
  window: 14
  level: 25
logic:
  entry: plus_di(window) > minus_di(window) and adx(window) > level
  exit: plus_di(window) < minus_di(window)
  short_entry: plus_di(window) < minus_di(window) and adx(window) > level
  short_exit: plus_di(window) > minus_di(window)
metadata:
  names: [directional movement system, dmi crossover, di crossover, adx trend system]
  numbers: [window, window level]
  side: both
