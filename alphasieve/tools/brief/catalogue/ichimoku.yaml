name: ichimoku
type: trend
description: Hold while the close is above the cloud and the conversion line is above the base line.
parameters:
  fast: 9
  middle: 26
  slow: 52
features:
  conversion: (highest(high, fast) + lowest(low, fast)) / 2
  base: (highest(high, middle) + lowest(low, middle)) / 2
  span_a: lag((conversion + base) / 2, middle)
  span_b: lag((highest(high, slow) + lowest(low, slow)) / 2, middle)
logic:
  entry: close > max(span_a, span_b) and conversion > base
  short_entry: close < min(span_a, span_b) and conversion < base
metadata:
  names: [ichimoku, ichimoku cloud, 一目均衡表]
  numbers: [fast middle slow]
  side: long
