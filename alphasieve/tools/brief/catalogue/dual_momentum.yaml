name: dual_momentum
type: cross_section
description: Each month, hold the symbol that rose most in the past year, unless it fell (Antonacci,
  2014).
parameters:
  window: 252
logic:
  rank_by: returns(close, window)
  filter: returns(close, window) > 0
  top: 1
  rebalance: monthly
metadata:
  names: [dual momentum, antonacci, global equities momentum, 雙動能, 雙動量]
  numbers: [window]
