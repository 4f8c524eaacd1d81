# Needs the closes of futures, and their carry: see "Examples" in docs/strategies.md.
name: trend_carry
type: trend
description: Follow each market's trend and its carry, with equal risk, at 12% volatility.
required_fields:
  - {field: carry, usage: "the slope of the curve, positive in backwardation"}
parameters:
  window: {default: 250, range: [130, 250], step: 60}
features:
  trend: sign(returns(close, window))
  # Where the carry is missing, the trend decides alone.
  yield_side: coalesce(sign(carry), 0)
logic:
  weight: (trend + 0.5 * yield_side) / std(returns(close, 1), 60)
  rebalance: weekly
portfolio:
  volatility_target: 12%
  max_leverage: 10
  band: 1%
