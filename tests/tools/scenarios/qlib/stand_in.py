"""Stands in for `qrun`: it trades a workspace's targets, and leaves what Qlib and the bridge would.

It keeps a copy of each workspace in its environment, and misbehaves as the file `fault` there says.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from array import array
from pathlib import Path

ENVIRONMENT = Path(sys.argv[0]).parents[1]
EXCESS = "1day.excess_return_with_cost"
METRICS = {"IC": 0.03, "ICIR": 0.2, "Rank IC": 0.04, "Rank ICIR": "nan"}
METRICS |= {f"{EXCESS}.annualized_return": 0.1, f"{EXCESS}.information_ratio": 1.5}
METRICS |= {f"{EXCESS}.max_drawdown": -0.25}


def series(code, field):
    first, *values = array("f", Path(f"data/features/{code.lower()}/{field}.day.bin").read_bytes())
    return [None] * int(first) + values


def trade(backtest):
    """For prices without holes."""
    costs, targets = backtest["exchange_kwargs"], json.loads(Path("targets.json").read_text())
    opens, closes = ({c: series(c, field) for c in costs["codes"]} for field in ("open", "close"))
    cash, units = backtest["account"], {}
    for row, day in enumerate(Path("data/calendars/day.txt").read_text().split()):
        fills = []
        if day in targets:
            held = {code: n * opens[code][row] for code, n in units.items()}
            equity = cash + sum(held.values())
            wanted = {
                c: targets[day].get(c, 0) * equity - held.get(c, 0) for c in held | targets[day]
            }
            sold, bought = (sum(max(side * v, 0) for v in wanted.values()) for side in (-1, 1))
            free = cash + sold * (1 - costs["close_cost"])
            share = min(1, free / (bought * (1 + costs["open_cost"]))) if bought else 0
            for code, value in wanted.items():
                value *= share if value > 0 else 1
                cost = abs(value) * costs["open_cost" if value > 0 else "close_cost"]
                cash -= value + cost
                units[code] = units.get(code, 0) + value / opens[code][row]
                fills.append({"code": code, "value": value, "cost": cost})
            units = {code: units[code] for code in targets[day]}
        holdings = {code: n * closes[code][row] for code, n in units.items()}
        yield {"equity": cash + sum(holdings.values()), "fills": fills, "holdings": holdings}


def main():
    fault = (ENVIRONMENT / "fault").read_text()
    seen = Path(tempfile.mkdtemp(prefix=f"{time.time_ns()}", dir=ENVIRONMENT / "seen"))
    shutil.copytree(".", seen, dirs_exist_ok=True)
    (seen / "process.json").write_text(json.dumps({"cwd": str(Path.cwd()), **os.environ}))
    if fault == "crash":
        sys.exit("ModuleNotFoundError: No module named 'qlib'")
    if fault in ("hang", "orphan"):
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
        (ENVIRONMENT / "child").write_text(str(child.pid))
    if fault == "hang":
        time.sleep(60)
    config = json.loads(Path(sys.argv[1]).read_text())
    days = list(trade(config["task"]["record"][-1]["kwargs"]["config"]["backtest"]))
    if fault == "nan equity":
        days[3]["equity"] = float("nan")
    if fault != "no account":
        Path("account.json").write_text(json.dumps(days[:-1] if fault == "short" else days))
    (metrics := Path("mlruns/1/run/metrics")).mkdir(parents=True)
    for name, value in METRICS.items():
        if fault != f"no {name}":
            (metrics / name).write_text("" if fault == f"empty {name}" else f"1 {value} 0\n")


if __name__ == "__main__":
    main()
