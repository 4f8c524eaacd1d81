"""The entry point of `adk run alphasieve` and `adk web alphasieve`."""

import click

from alphasieve.pipelines.chat.turn import Chat
from alphasieve.pipelines.coordinator import build_app


def _chat() -> Chat:
    """At its prompt `adk run` dies of any exception. Given a query, it needs one to exit with 1."""
    command = click.get_current_context(silent=True)
    if command and command.info_name == "web":
        return Chat(report_link="download")
    if command and command.info_name == "run":
        is_scripted = bool(command.params.get("query") or command.params.get("replay"))
        return Chat(keeps_going=not is_scripted, is_attended=not is_scripted)
    return Chat()


app = build_app(chat=_chat())
root_agent = app.root_agent
