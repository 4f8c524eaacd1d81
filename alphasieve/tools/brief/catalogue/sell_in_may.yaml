name: sell_in_may
type: calendar
description: Hold from November to April (Bouman and Jacobsen, 2002).
logic:
  entry: next_session_month() >= 11 or next_session_month() <= 4
metadata:
  names: [sell in may, sell in may and go away, halloween effect, halloween indicator, halloween,
    best six months, 五月賣出]
