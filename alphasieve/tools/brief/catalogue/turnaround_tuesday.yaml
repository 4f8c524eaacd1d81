name: turnaround_tuesday
type: calendar
description: After a Monday that fell, hold for one day.
logic:
  entry: day_of_week() == 1 and close < lag(close, 1)
constraints:
  max_holding_bars: 1
metadata:
  names: [turnaround tuesday]
