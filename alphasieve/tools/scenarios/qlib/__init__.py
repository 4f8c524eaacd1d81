"""Running a ranked portfolio on Qlib, in an environment of its own."""

from alphasieve.tools.scenarios.qlib.backtest import job_of, require_runnable, run_job
from alphasieve.tools.scenarios.qlib.process import find_qrun

__all__ = ["find_qrun", "job_of", "require_runnable", "run_job"]
