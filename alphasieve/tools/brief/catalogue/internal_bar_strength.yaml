name: internal_bar_strength
type: reversal
description: Buy a close near the bar's low, and sell a close near its high.
parameters:
  oversold: 0.2
  overbought: 0.8
logic:
  entry: (close - low) / (high - low) < oversold
  exit: (close - low) / (high - low) > overbought
  short_entry: (close - low) / (high - low) > overbought
  short_exit: (close - low) / (high - low) < oversold
metadata:
  names: [ibs reversal, ibs mean reversion, ibs strategy, ibs effect, internal bar strength
      strategy]
  numbers: [oversold overbought]
  side: long
