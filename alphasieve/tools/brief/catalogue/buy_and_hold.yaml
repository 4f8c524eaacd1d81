name: buy_and_hold
type: other
description: Buy on the first bar, and never sell.
logic:
  entry: 'true'
metadata:
  names: [buy and hold, buy & hold, 買進持有, 買入持有, 買進並持有, 買入並持有]
