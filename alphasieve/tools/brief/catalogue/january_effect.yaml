name: january_effect
type: calendar
description: Hold through January.
logic:
  entry: next_session_month() == 1
metadata:
  names: [january effect, 元月效應, 一月效應]
