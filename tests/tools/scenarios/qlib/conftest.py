import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

_REAL = os.environ.get("ALPHASIEVE_TEST_QLIB")


@dataclass
class StandIn:
    path: Path

    def fail(self, fault):
        (self.path / "fault").write_text(fault)

    @property
    def workspaces(self):
        return sorted((self.path / "seen").iterdir())


@pytest.fixture
def stand_in(tmp_path):
    """An environment whose name a shell would stumble on."""
    environment = StandIn(tmp_path / "qlib env; $(exit)")
    (environment.path / "seen").mkdir(parents=True)
    qrun = environment.path / "bin" / "qrun"
    qrun.parent.mkdir()
    qrun.write_text(f"#!{sys.executable} -S\n{Path(__file__).with_name('stand_in.py').read_text()}")
    qrun.chmod(0o755)
    environment.fail("")
    return environment


@pytest.fixture
def real():
    if not _REAL:
        pytest.skip("set ALPHASIEVE_TEST_QLIB to an environment that has pyqlib")
    return Path(_REAL)


@pytest.fixture
def research(cli, tmp_path):
    """Runs one cycle of a strategy on a table of bars."""

    def run(table, strategy, *options, command=("research", "--strategy")):
        table.to_parquet(tmp_path / "bars.parquet")
        (tmp_path / "strategy.yaml").write_text(json.dumps(strategy))
        data = ("--data", tmp_path / "bars.parquet")
        return cli(*command, tmp_path / "strategy.yaml", *data, *options, "--json")

    return run
