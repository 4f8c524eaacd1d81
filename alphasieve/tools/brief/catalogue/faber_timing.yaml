name: faber_timing
type: trend
description: Hold while the month's close is above its average of ten months (Faber, 2007).
parameters:
  window: 10
logic:
  entry: timeframe("1mo", close > sma(close, window))
  short_entry: timeframe("1mo", close < sma(close, window))
metadata:
  names: [faber, meb faber, gtaa, ivy portfolio, tactical asset allocation]
  numbers: [window]
  unit: month
  side: long
