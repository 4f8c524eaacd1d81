name: absolute_momentum
type: trend
description: Hold while the past year's return is above zero.
parameters:
  window: 252
logic:
  entry: returns(close, window) > 0
  short_entry: returns(close, window) < 0
metadata:
  names: [absolute momentum, 絕對動能, 絕對動量]
  numbers: [window]
  side: long
