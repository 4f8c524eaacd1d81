name: santa_claus_rally
type: calendar
description: Hold over the last five trading days of the year and the first two of the next.
parameters:
  before: 5
  after: 2
logic:
  entry: (month() == 12 and trading_days_to_month_end() <= before) or (month() == 1 and trading_day_of_month()
    < after)
metadata:
  names: [santa claus rally, santa rally, 聖誕行情]
  numbers: [before after]
