name: parabolic_sar
type: trend
description: Be long above the parabolic stop, and short below it (Wilder, 1978).
parameters:
  step: 0.02
  limit: 0.2
logic:
  entry: close > sar(step, limit)
  short_entry: close < sar(step, limit)
metadata:
  names: [parabolic sar, parabolic stop and reverse, 拋物線轉向]
  numbers: [step limit]
  side: both
