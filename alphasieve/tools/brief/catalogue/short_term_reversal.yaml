name: short_term_reversal
type: cross_section
description: Each month, hold the tenth that fell most in the past month (Jegadeesh, 1990).
parameters:
  window: 21
logic:
  rank_by: -returns(close, window)
  top: 10%
  rebalance: monthly
metadata:
  names: [short term reversal, 短期反轉]
  numbers: [window]
