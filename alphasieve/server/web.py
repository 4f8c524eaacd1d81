"""ADK's chat on this machine, with a page for each report."""

from pathlib import Path

from fastapi import FastAPI, Response
from fastapi.responses import HTMLResponse, PlainTextResponse
from google.adk.apps import App
from google.adk.cli.fast_api import get_fast_api_app
from google.adk.cli.utils.agent_loader import AgentLoader

from alphasieve.firestore.store import open_store
from alphasieve.pipelines.chat.reports import REPORTS
from alphasieve.pipelines.chat.turn import Chat
from alphasieve.pipelines.coordinator import build_app
from alphasieve.schemas.errors import AlphasieveError, NotFoundError, explain
from alphasieve.schemas.settings import read_settings

HOST = "127.0.0.1"


class _Loader(AgentLoader):
    def load_agent(self, agent_name: str) -> App:
        super().load_agent(agent_name)  # it checks the name, and reads any `.env` as `adk` does
        return build_app(chat=Chat(report_link="page"))


def web_app(port: int) -> FastAPI:
    # ADK would write beside the package, which may be read-only and is lost on an upgrade.
    folder, package = read_settings().home / "web", str(Path(__file__).parent.parent)
    folder.mkdir(parents=True, exist_ok=True)
    app = get_fast_api_app(
        agents_dir=package,
        agent_loader=_Loader(package),
        session_service_uri=f"sqlite:///{folder / 'sessions.db'}",
        artifact_service_uri=(folder / "artifacts").as_uri(),
        web=True,
        host=HOST,
        bind_host=HOST,
        port=port,
    )
    app.get(REPORTS + "/{key:path}")(_report)
    return app


def _report(key: str) -> Response:
    from alphasieve.services.reports import build_report

    settings = read_settings()
    try:
        with open_store(settings) as store:
            report = build_report(store, settings, key)
    except AlphasieveError as error:
        return PlainTextResponse(explain(error), 404 if isinstance(error, NotFoundError) else 500)
    # A report quotes users and models, so it is kept apart from the chat's own origin.
    return HTMLResponse(report.html, headers={"Content-Security-Policy": "sandbox"})
