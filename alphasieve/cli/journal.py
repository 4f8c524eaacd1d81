"""`alphasieve campaigns` and `alphasieve hypotheses`."""

from typing import Annotated, Literal

import typer

from alphasieve.cli.options import After, Id, Json, Limit
from alphasieve.cli.output import note, print_json, print_table, say
from alphasieve.cli.records import PAGE, cell, footnote, stored

app = typer.Typer()
campaigns = typer.Typer(help="The campaigns that have been run.", no_args_is_help=True)
app.add_typer(campaigns, name="campaigns")

OnData = Annotated[str | None, typer.Option(help="Only those on this dataset.")]


@campaigns.command("list")
def list_all(
    data: OnData = None,
    verdict: Literal["confirmed", "not_confirmed", "nothing_found"] | None = None,
    limit: Limit = None,
    after: After = None,
    json: Json = False,
) -> None:
    """List campaigns, competitions and runs of `confirm`, newest first."""
    from alphasieve.api.journal import list_campaigns
    from alphasieve.tools.text import ratio, shortened

    limit = limit or (None if json else PAGE)
    found = list_campaigns(data=data, verdict=verdict, limit=limit, after=after)
    if json:
        print_json(found)
    elif found:
        print_table(
            ["Id", "Task", "Data", "Brief", "Verdict", "Champion", "Alpha Sharpe", "On the holdout",
             "Latest test"],
            (
                (c.id, c.task, c.dataset, shortened(" ".join((c.brief or "").split()), 40),
                 c.verdict or c.state, c.strategy_name or "", ratio(c.alpha_sharpe),
                 ratio(c.holdout_alpha_sharpe), c.latest_verdict or "")
                for c in found
            ),
        )  # fmt: skip
    footnote(found, limit, "campaigns", made_by="campaign")


@campaigns.command()
def show(key: Id, json: Json = False) -> None:
    """Show a campaign's verdict again, or how far it got."""
    from alphasieve.schemas.settings import read_settings
    from alphasieve.services.journal import campaign_text, stored_campaign
    from alphasieve.tools.reports.summaries import unmarked

    with stored() as store:
        if json:
            print_json(stored_campaign(store, read_settings().home, key))
        else:
            say(unmarked(campaign_text(store, read_settings().home, key)))


@campaigns.command()
def compare(
    keys: Annotated[list[str], typer.Argument(metavar="ID...")], json: Json = False
) -> None:
    """Put campaigns side by side."""
    from alphasieve.api.journal import compare_campaigns

    found = compare_campaigns(*keys)
    if json:
        print_json(found)
        return
    rows = [entry.model_dump(mode="json", exclude={"id", "scenario"}) for entry in found]
    print_table(
        ["", *(entry.id for entry in found)],
        ((name, *(cell(row[name]) for row in rows)) for name in rows[0]),
    )
    if len({entry.scenario for entry in found}) > 1:
        say("\nThese ran on different data, dates or costs, so their figures are not comparable.")


@app.command()
def hypotheses(
    data: OnData = None,
    campaign: Annotated[str | None, typer.Option(metavar="ID", help="Only this one's.")] = None,
    status: Literal["validated", "inconclusive", "refuted", "untested"] | None = None,
    limit: Limit = None,
    json: Json = False,
) -> None:
    """List the claims that research has made, by their standing."""
    from alphasieve.api.journal import list_hypotheses

    found = list_hypotheses(data=data, campaign=campaign, status=status)
    shown = found[: limit or (None if json else PAGE)]
    if json:
        print_json(shown)
    elif shown:
        print_table(
            ["Standing", "Tests", "Hypothesis", "From"],
            ((h.status, len(h.tests), h.statement, h.proposed_by) for h in shown),
        )
        say("\nThey are judged without the holdout, so a validated one is only a lead.")
    if len(shown) < len(found):
        note(f"The first {len(shown):,} of {len(found):,}. --limit shows more.")
    footnote(found, None, "hypotheses")
