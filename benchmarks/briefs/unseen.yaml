# The third that was set aside while the grammar was written. They are model-labelled.
- brief: "Williams %R below -90 -> buy. exit above -30"
  data: indices
  means: {entry: "willr(14)<-90", exit: "willr(14)>-30"}
- brief: "parabolic sar: long when price is above the SAR, short when below"
  data: indices
  means: {entry: "close>sar(0.02,0.2)", short_entry: "close<sar(0.02,0.2)"}
- brief: "KD黃金交叉買進，死亡交叉賣出"
  data: indices
  means: {entry: "crosses_above(stoch_k(9,3,3),stoch_d(9,3,3))", exit: "crosses_below(stoch_k(9,3,3),stoch_d(9,3,3))"}
- brief: "低本淨比加高ROE，選20檔，月調倉"
  data: stocks
  means: {rank_by: "rank(where(pb>0,-pb,0/0))+rank(roe)", top: 20, rebalance: monthly}
- brief: "value, quality and revenue momentum, top 10, long only, monthly rebalance, 10% stop"
  data: stocks
  means: {rank_by: "rank(where(pb>0,-pb,0/0))+rank(roe)+rank(revenue_yoy)", top: 10, rebalance: monthly, stop_loss: 0.1}
- brief: "inside day then buy, hold 3 bars"
  data: indices
  means: {entry: "high<lag(high,1) and low>lag(low,1)", max_holding_bars: 3}
- brief: "buy when RSI crosses above 30 and sell when it crosses below 70, without a stop"
  data: indices
  means: {entry: "crosses_above(rsi(close,14),30)", exit: "crosses_below(rsi(close,14),70)"}
- brief: "ROC(10) > 5 go long, ROC(10) < 0 close position, half size"
  data: indices
  means: {entry: "roc(close,10)>5", exit: "roc(close,10)<0", max_position_size: 0.5}
- brief: "I'd like to test a simple idea on the Nasdaq. Whenever the 2-period RSI falls below 5, buy at the next open. Exit once the RSI is back above 65 or after 7 days, whichever comes first. No shorting please."
  data: indices
  means: {symbols: [COMP], entry: "rsi(close,2)<5", exit: "rsi(close,2)>65", max_holding_bars: 7}
- brief: "low vol: hold the 15 least volatile stocks over the past 60 days, rebalance monthly"
  data: stocks
  means: {rank_by: "-std(returns(close,1),60)", top: 15, rebalance: monthly}
- brief: "short the 5 stocks with the highest 1 month return, weekly"
  data: stocks
  means: {rank_by: "-returns(close,21)", bottom: 5, rebalance: weekly}
- brief: "connors rsi2 with a 5% stop"
  data: indices
  means: {entry: "rsi(close,2)<10 and close>sma(close,200)", exit: "close>sma(close,5)", stop_loss: 0.05}
- brief: "rank by ROE, top quintile, only stocks above their 200-day moving average, monthly"
  data: stocks
  means: {rank_by: roe, filter: "close>sma(close,200)", top: 20%, rebalance: monthly}
- brief: "連跌三天買進，持有五天"
  data: indices
  means: {entry: "count(close<lag(close,1),3)==3", max_holding_bars: 5}
- brief: "12-1 momentum top decile monthly"
  data: stocks
  means: {rank_by: "returns(lag(close,21),231)", top: 10%, rebalance: monthly}
- brief: "MFI(14) under 20 and close over ema200: buy. tp 6% sl 3%"
  data: indices
  means: {entry: "mfi(14)<20 and close>ema(close,200)", take_profit: 0.06, stop_loss: 0.03}
- brief: "buy when RSI(2) < 10 above the 200-day, sell at close > 5-day MA"
  data: indices
  means: {entry: "rsi(close,2)<10 and close>sma(close,200)", exit: "close>sma(close,5)"}
- brief: "buy the cheapest decile on price to book and short the most expensive decile, rebalance monthly"
  data: stocks
  means: {rank_by: "-pb", filter: "pb>0", top: 10%, bottom: 10%, rebalance: monthly}
- brief: "short after 5 consecutive up days, cover after 2 days"
  data: indices
  means: {short_entry: "count(close>lag(close,1),5)==5", max_holding_bars: 2}
- brief: "price above the 50 day and the 50 day above the 200 day = long, else flat"
  data: indices
  means: {entry: "close>sma(close,50) and sma(close,50)>sma(close,200)"}
- brief: "if SPX drops more than 3% in a day, buy and hold for 10 days"
  data: indices
  means: {symbols: [SPX], entry: "returns(close,1)<-0.03", max_holding_bars: 10}
- brief: "sma 10/30 crossover, long and short"
  data: indices
  means: {entry: "crosses_above(sma(close,10),sma(close,30))", short_entry: "crosses_below(sma(close,10),sma(close,30))", exit: "false", short_exit: "false"}
- brief: "乖離率低於-5%買進，站上20日線賣出"
  data: indices
  means: {entry: "close/sma(close,20)-1<-0.05", exit: "crosses_above(close,sma(close,20))"}
- brief: "new 52-week highs on volume at least 1.5x the 50-day average, 15% trailing stop"
  data: stocks
  means: {entry: "close>lag(highest(high,252),1) and volume>=1.5*sma(volume,50)", trailing_stop: 0.15}
- brief: "GBP/USD H4 donchian 20 breakout with a 1% trailing stop, long only"
  data: fx
  means: {symbols: [GBPUSD], timeframe: 4h, entry: "close>lag(highest(high,20),1)", trailing_stop: 0.01}
- brief: "long top 20% short bottom 20% by 6 month return, monthly rebal"
  data: stocks
  means: {rank_by: "returns(close,126)", top: 20%, bottom: 20%, rebalance: monthly}
- brief: "buy EURUSD when the z-score over 48 bars is below -2, exit at 0, max hold 24 hours"
  data: fx
  means: {symbols: [EURUSD], entry: "zscore(close,48)<-2", exit: "zscore(close,48)>=0", max_holding_bars: 24}
- brief: "MACD金叉做多，死叉平仓，止盈10%"
  data: indices
  means: {entry: "crosses_above(macd(close,12,26,9),macd_signal(close,12,26,9))", exit: "crosses_below(macd(close,12,26,9),macd_signal(close,12,26,9))", take_profit: 0.1}
- brief: "EURUSD 1h: long when ema 9 > ema 21 and adx > 25, exit when ema 9 < ema 21, .5% stop"
  data: fx
  means: {symbols: [EURUSD], timeframe: 1h, entry: "ema(close,9)>ema(close,21) and adx(14)>25", exit: "ema(close,9)<ema(close,21)", stop_loss: 0.005}
- brief: "buy 3 lower lows, sell when close > yesterday's high, not in september"
  data: indices
  means: {entry: "count(low<lag(low,1),3)==3 and month()!=9", exit: "close>lag(high,1)"}
- brief: "Go long the S&P 500 when the 20 EMA crosses above the 50 EMA, get out when it crosses back below"
  data: indices
  means: {symbols: [SPX], entry: "crosses_above(ema(close,20),ema(close,50))", exit: "crosses_below(ema(close,20),ema(close,50))"}
- brief: "golden cross 50/200 on SPX"
  data: indices
  means: {symbols: [SPX], entry: "crosses_above(sma(close,50),sma(close,200))", exit: "crosses_below(sma(close,50),sma(close,200))"}
- brief: "top 10 by dividend yield with PE under 25, max 8% per name, rebalance monthly"
  data: stocks
  means: {rank_by: dividend_yield, filter: "pe<25", top: 10, rebalance: monthly, max_weight: 0.08}
- brief: "buy and hold SPX"
  data: indices
  means: {symbols: [SPX], entry: "true"}
