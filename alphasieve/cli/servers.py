"""`alphasieve serve` and `alphasieve web`."""

from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def serve(
    host: Annotated[
        str, typer.Option(help="Beyond loopback it needs token checks or --trust-iam.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65_535, envvar="PORT")] = 8080,
    audience: Annotated[
        str | None, typer.Option(help="Verify that each push has a token for this audience.")
    ] = None,
    service_account: Annotated[
        str | None, typer.Option(metavar="EMAIL", help="Whose token that must be.")
    ] = None,
    trust_iam: Annotated[
        bool, typer.Option("--trust-iam", help="Cloud Run's IAM checks who calls.")
    ] = False,
    allow_model: Annotated[
        list[str] | None,
        typer.Option(help="A model that requests may name, beside search and ALPHASIEVE_MODEL."),
    ] = None,
    topic: Annotated[
        str | None,
        typer.Option(
            metavar="projects/P/topics/T",
            help="The subscription's topic. Long work then goes on in new messages, which use up "
            "no delivery attempts.",
        ),
    ] = None,
    concurrency: Annotated[
        int, typer.Option(min=1, max=32, help="How many requests run at once.")
    ] = 2,
    slice_seconds: Annotated[
        float, typer.Option(min=1, help="How long one delivery works. Keep it under the deadline.")
    ] = 540,
    lease_seconds: Annotated[
        float, typer.Option(min=1, max=600, help="How long a request waits for a dead worker.")
    ] = 30,
) -> None:
    """Run the research, campaigns and watchlists that Pub/Sub pushes to /pubsub."""
    from alphasieve.server.tokens import tokens_for

    tokens = tokens_for(host, audience, service_account, trust_iam=trust_iam)

    from alphasieve.server import process
    from alphasieve.server.worker import Limits

    limits = Limits(concurrency, slice_seconds, lease_seconds)
    process.serve(host, port, tokens, frozenset(allow_model or ()), limits, topic)


@app.command()
def web(port: Annotated[int, typer.Option(min=1, max=65_535)] = 8000) -> None:
    """Serve ADK's chat interface on this machine."""
    import uvicorn

    from alphasieve.server.web import HOST, web_app

    uvicorn.run(web_app(port), host=HOST, port=port)
