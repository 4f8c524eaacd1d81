# Needs many stocks and their reports: see "Examples" in docs/strategies.md.
name: value_quality
type: factor
description: Each quarter, hold cheap and profitable companies, and sell any that falls 10%.
required_fields:
  - {field: "price_earning_ratio:股價淨值比", alias: price_to_book, usage: value}
  - {field: roe_ttm, usage: quality}
logic:
  rank_by: rank(-price_to_book) + rank(roe_ttm)
  filter: price_to_book > 0 and roe_ttm > 0 and sma(volume, 20) > 100000
  top: 20
  keep_within: 40
  rebalance: quarterly
constraints:
  stop_loss: 10%
  max_position_size: 10%
