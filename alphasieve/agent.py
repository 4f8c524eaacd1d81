"""The entry point of `adk run alphasieve` and `adk web alphasieve`."""

import click

from alphasieve.pipelines.coordinator import build_app


def _is_at_a_prompt() -> bool:
    """There `adk run` dies of any exception. Given a query, it needs one to exit with 1."""
    command = click.get_current_context(silent=True)
    if command is None or command.info_name != "run":
        return False
    return not (command.params.get("query") or command.params.get("replay"))


app = build_app(keeps_going=_is_at_a_prompt())
root_agent = app.root_agent
