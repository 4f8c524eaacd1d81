# Needs hourly bars of currencies: see "Examples" in docs/strategies.md.
name: session_breakout
type: breakout
description: In London's morning, trade the first break of the night's range, and be flat by evening.
timeframe: 1h
features:
  dawn: time_is("08:00", "London")
  night_high: value_when(dawn, highest(high, 8))
  night_low: value_when(dawn, lowest(low, 8))
  unbroken: dawn or bars_since(high > night_high or low < night_low) >= bars_since(dawn)
  morning: time_between("08:00", "12:00", "London")
  evening: time_between("17:00", "08:00", "London")
logic:
  entry: morning and unbroken
  entry_stop: night_high
  exit: evening
  short_entry: morning and unbroken
  short_entry_stop: night_low
  short_exit: evening
constraints:
  stop_loss: (night_high - night_low) / close
