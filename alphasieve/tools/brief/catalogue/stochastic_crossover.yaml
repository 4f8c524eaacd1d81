name: stochastic_crossover
type: reversal
description: Buy when %K crosses above %D, and sell when it crosses back.
parameters:
  window: 14
  fast: 3
  slow: 3
logic:
  entry: crosses_above(stoch_k(window, fast, slow), stoch_d(window, fast, slow))
  exit: stoch_k(window, fast, slow) < stoch_d(window, fast, slow)
  short_entry: crosses_below(stoch_k(window, fast, slow), stoch_d(window, fast, slow))
  short_exit: stoch_k(window, fast, slow) > stoch_d(window, fast, slow)
metadata:
  names: [stochastic crossover, stoch crossover]
  numbers: [window, window fast slow]
  side: long
