name: time_series_momentum
type: trend
description: Be long after a year that rose, and short after a year that fell (Moskowitz, Ooi and
  Pedersen, 2012).
parameters:
  window: 252
logic:
  entry: returns(close, window) > 0
  short_entry: returns(close, window) < 0
metadata:
  names: [time series momentum, timeseries momentum, tsmom, 時間序列動量, 時間序列動能]
  numbers: [window]
  side: both
