name: risk_parity
type: other
description: Each month, weight every symbol by the inverse of its volatility.
parameters:
  window: 60
logic:
  weight: 1 / std(returns(close, 1), window)
  rebalance: monthly
portfolio:
  gross: 1
metadata:
  names: [risk parity, naive risk parity, 風險平價]
  numbers: [window]
