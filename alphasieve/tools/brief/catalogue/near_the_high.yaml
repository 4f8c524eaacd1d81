name: near_the_high
type: cross_section
description: Each month, hold the tenth that is nearest to its 52-week high (George and Hwang, 2004).
parameters:
  window: 252
logic:
  rank_by: close / highest(high, window)
  top: 10%
  rebalance: monthly
metadata:
  names: [52 week high momentum, 52 week high effect, george and hwang, george hwang, closest
      to 52 week high, nearest to 52 week high, closest to their 52 week high]
  numbers: [window]
