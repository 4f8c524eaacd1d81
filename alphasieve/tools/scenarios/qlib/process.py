"""Running `qrun`: without a shell, without our secrets, and for a limited time."""

import os
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from alphasieve.schemas.errors import BacktestError, UsageError
from alphasieve.tools.progress import Progress, unwatched
from alphasieve.tools.scenarios.qlib.workspace import CONFIG

_INHERITED = ("PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "LANG", "LC_ALL")
_SETTINGS = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "DO_NOT_TRACK": "true",
    "MLFLOW_ALLOW_FILE_STORE": "true",  # Qlib's default store, which newer MLflow must be let use
    "GIT_PYTHON_REFRESH": "quiet",
}
_HOW = "an environment that has Qlib: python -m venv PATH && PATH/bin/pip install pyqlib"
_POLL_SECONDS = 0.2
_LOG_BYTES, _LOG_LINES = 2_000, 8


def find_qrun(environment: str | Path | None) -> Path:
    """The program, given its virtual or conda environment, or its own path."""
    if os.name != "posix":
        raise UsageError("The qlib engine runs on Linux and macOS. On Windows, use WSL.")
    if not environment:
        raise UsageError(f"--engine qlib needs --engine-env PATH, {_HOW}")
    path = Path(os.path.expanduser(environment)).absolute()  # noqa: PTH111 - pathlib can raise
    qrun = path if path.name == "qrun" and not path.is_dir() else path / "bin" / "qrun"
    if not (qrun.is_file() and os.access(qrun, os.X_OK)):
        raise UsageError(f"There is no program at {qrun}. Give --engine-env PATH, {_HOW}")
    return qrun


def run_qrun(qrun: Path, workspace: Path, seconds: float, progress: Progress = unwatched) -> None:
    """However this ends, no process that `qrun` started is left in its group."""
    log = workspace / "qrun.log"
    with log.open("wb") as output:
        try:
            process = subprocess.Popen(  # noqa: S603 - the user named the program
                [qrun, CONFIG],
                cwd=workspace,
                env=_variables(workspace),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        except OSError as error:
            raise BacktestError(
                f"{qrun} cannot be started: {error.strerror}. If its environment was moved, "
                "make it again."
            ) from error
    deadline = time.monotonic() + seconds
    try:
        while process.poll() is None:
            if time.monotonic() > deadline:
                raise BacktestError(
                    f"qrun was stopped at its time limit of {seconds:g} seconds. Raise "
                    f"--engine-timeout, or trade fewer symbols. {_ending_of(log)}"
                )
            progress(0, 1)
            with suppress(subprocess.TimeoutExpired):
                process.wait(_POLL_SECONDS)
    finally:
        # macOS refuses to signal a group that has only finished processes.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    if process.returncode:
        raise BacktestError(f"qrun failed with status {process.returncode}. {_ending_of(log)}")


def _variables(workspace: Path) -> dict[str, str]:
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    # Qlib records `git diff` of whatever repository it finds itself in.
    confined = {"GIT_CEILING_DIRECTORIES": str(workspace.parent)}
    return inherited | _SETTINGS | confined | dict.fromkeys(("HOME", "TMPDIR"), str(workspace))


def _ending_of(log: Path) -> str:
    with log.open("rb") as stream:
        stream.seek(max(0, log.stat().st_size - _LOG_BYTES))
        lines = stream.read().decode(errors="replace").strip().splitlines()[-_LOG_LINES:]
    return "\n".join(["Its output ends:", *lines]) if lines else "It printed nothing."
