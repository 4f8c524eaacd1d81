"""Copied into each workspace, and imported by `qrun` in Qlib's environment, never in ours."""

# mypy: disable-error-code="import-not-found, misc"

import json
from pathlib import Path
from typing import Any

from qlib.backtest.decision import Order, TradeDecisionWO
from qlib.model.base import Model
from qlib.strategy.base import BaseStrategy

_MARGIN = 1e-7  # of the cash: at no cost, Qlib divides by zero on an order that rounds past it


class Scores(Model):
    """Predicts its one feature, for Qlib to analyse."""

    def fit(self, dataset: Any) -> None:
        """The scores were trained already."""

    def predict(self, dataset: Any, segment: str = "test") -> Any:
        return dataset.prepare(segment, col_set="feature").iloc[:, 0]


class Targets(BaseStrategy):
    """Trades to the weights in targets.json, and writes what the account did to account.json."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self._targets = json.loads(Path("targets.json").read_text(encoding="utf-8"))
        self._wanted: dict[str, float] = {}
        self._waiting: set[str] = set()
        self._days: list[dict[str, Any]] = []

    def generate_trade_decision(self, execute_result: Any = None) -> TradeDecisionWO:
        exchange, position = self.trade_exchange, self.trade_position
        step = self.trade_calendar.get_step_time()
        held = position.get_stock_amount_dict()
        if self._today() in self._targets:
            self._wanted = self._targets[self._today()]
            self._waiting = {*held, *self._wanted}
        if not self._waiting:
            return TradeDecisionWO([], self)
        opens = {
            code: float(exchange.get_deal_price(code, *step, Order.BUY))
            for code in sorted({*held, *self._waiting})
            if not exchange.check_stock_suspended(code, *step)
        }
        cash = position.get_cash()
        equity = cash + sum(n * opens.get(c, position.get_stock_price(c)) for c, n in held.items())
        changes = {}
        for code in sorted(self._waiting & opens.keys()):
            change = self._wanted.get(code, 0) * equity / opens[code] - held.get(code, 0)
            if exchange.is_stock_tradable(code, *step, Order.BUY if change > 0 else Order.SELL):
                changes[code] = change
        self._waiting -= changes.keys()
        sales = {code: -change for code, change in changes.items() if change < 0}
        purchases = {code: change for code, change in changes.items() if change > 0}
        cash += sum(n * opens[code] for code, n in sales.items()) * (1 - exchange.close_cost)
        needed = sum(n * opens[code] for code, n in purchases.items()) * (1 + exchange.open_cost)
        share = min(1, max(cash, 0) * (1 - _MARGIN) / needed) if needed else 0
        orders = [Order(code, n, Order.SELL, *step) for code, n in sales.items()]
        orders += [Order(code, n * share, Order.BUY, *step) for code, n in purchases.items()]
        return TradeDecisionWO(orders, self)

    def post_exe_step(self, execute_result: Any) -> None:
        position = self.trade_position
        fills = [
            {"code": order.stock_id, "value": float(order.sign * value), "cost": float(cost)}
            for order, value, cost, _ in execute_result
            if value > 0
        ]
        holdings = {
            code: float(amount * position.get_stock_price(code))
            for code, amount in position.get_stock_amount_dict().items()
        }
        equity = float(position.calculate_value())
        self._days.append({"equity": equity, "fills": fills, "holdings": holdings})

    def post_upper_level_exe_step(self) -> None:
        Path("account.json").write_text(json.dumps(self._days), encoding="utf-8")

    def _today(self) -> str:
        return f"{self.trade_calendar.get_step_time()[0]:%Y-%m-%d}"
