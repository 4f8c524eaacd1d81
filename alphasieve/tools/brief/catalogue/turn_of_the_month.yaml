name: turn_of_the_month
type: calendar
description: Hold over the last trading day of each month and the first three of the next (Lakonishok
  and Smidt, 1988).
parameters:
  before: 1
  after: 3
logic:
  entry: trading_days_to_month_end() <= before or trading_day_of_month() < after
metadata:
  names: [turn of the month, turn of the month effect, totm, 月初效應, 月底月初效應, 換月效應]
  numbers: [before after]
