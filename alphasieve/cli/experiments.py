"""`alphasieve experiments`."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from alphasieve.cli.options import Json
from alphasieve.cli.output import print_json, print_table, say
from alphasieve.cli.records import PAGE, After, Id, Limit, footnote, stored

if TYPE_CHECKING:
    from alphasieve.firestore.store import Store
    from alphasieve.schemas.experiment import AnyExperiment

app = typer.Typer(help="What research has tried.", no_args_is_help=True)

Csv = Annotated[Path | None, typer.Option(metavar="FILE", help="Also write them as CSV.")]
Status = Literal["completed", "gate_rejected_training", "gate_rejected_backtest"]


@app.command("list")
def list_all(
    data: Annotated[str | None, typer.Option(help="Only those on this dataset.")] = None,
    campaign: Annotated[str | None, typer.Option(metavar="ID", help="Only this one's.")] = None,
    status: Status | None = None,
    verdict: Literal["promising", "inconclusive", "poor", "rejected"] | None = None,
    source: Annotated[str | None, typer.Option(help="search, user, or a model's id.")] = None,
    limit: Limit = None,
    after: After = None,
    csv: Csv = None,
    json: Json = False,
) -> None:
    """List experiments, newest first."""
    from alphasieve.tools.reports.tables import row_of
    from alphasieve.tools.text import ratio

    wanted = {"dataset": data, "status": status, "verdict": verdict, "source": source}
    wanted = {name: value for name, value in wanted.items() if value}
    limit = limit or (None if json or csv else PAGE)
    with stored() as store:
        candidates = _newest_first(store, campaign, after)
        found = list(islice((e for e in candidates if wanted.items() <= row_of(e).items()), limit))
    _write_csv(found, csv)
    if json:
        print_json(found)
    elif found and not csv:
        print_table(
            ["Id", "Strategy", "Data", "Designer", "Verdict", "Score"],
            (
                (e.id, e.strategy_name, e.context.dataset, e.source, e.assessment.verdict,
                 ratio(e.score))
                for e in found
            ),
        )  # fmt: skip
    footnote(found, limit, "experiments")


@app.command()
def show(key: Id, json: Json = False) -> None:
    """Show one experiment, with its strategy file."""
    with stored() as store:
        experiment = store.any_experiments.require(key)
    if json:
        print_json(experiment)
        return
    from alphasieve.pipelines.scenarios import views_of
    from alphasieve.tools.reports.summaries import unmarked

    views = views_of(experiment.context.engine)
    say(unmarked(views.summary(experiment)) + "\n")
    header, rows, text = views.details(experiment)
    if rows:
        print_table(header, rows)
    if text:
        say(f"\n{text}")


@app.command()
def compare(
    keys: Annotated[list[str], typer.Argument(metavar="ID...")], csv: Csv = None, json: Json = False
) -> None:
    """Put experiments side by side, with their figures on the validation window."""
    from alphasieve.tools.reports.tables import row_of

    with stored() as store:
        experiments = [store.any_experiments.require(key) for key in keys]
    rows = [row_of(experiment) for experiment in experiments]
    _write_csv(experiments, csv)
    if json:
        print_json(rows)
        return
    names = dict.fromkeys(name for row in rows for name in row if name != "id")
    print_table(["", *keys], ((name, *(_cell(row.get(name)) for row in rows)) for name in names))
    if len({experiment.context.scenario for experiment in experiments}) > 1:
        say("\nThese ran on different data, dates or costs, so their figures are not comparable.")


@app.command()
def export(
    key: Annotated[str, typer.Argument(metavar="ID", help="An experiment, or a campaign.")],
    out: Annotated[Path | None, typer.Option(help="Default: standard output.")] = None,
    json: Json = False,
) -> None:
    """Write a strategy, or a campaign's champion, as a file with its parameters frozen."""
    from alphasieve.services.signals import experiment_named, frozen_strategy
    from alphasieve.tools.strategy import dump_strategy

    with stored() as store:
        strategy = frozen_strategy(experiment_named(store, key))
    if out:
        out.expanduser().write_text(dump_strategy(strategy), encoding="utf-8")
    if json:
        print_json(strategy)
    else:
        say(f"Wrote {out}." if out else dump_strategy(strategy).rstrip())


def _newest_first(
    store: "Store", campaign: str | None, after: str | None
) -> Iterator["AnyExperiment"]:
    if campaign:
        own = store.any_experiments_of(store.operations.require(campaign).id)
        last = store.any_experiments.require(after).cycle if after else None
        yield from (e for e in reversed(own) if last is None or e.cycle < last)
        return
    while page := store.any_experiments.find(
        order_by="timestamp", descending=True, limit=PAGE, after=after
    ):
        yield from page
        after = page[-1].id


def _cell(value: object) -> object:
    return "n/a" if value is None else f"{value:.4g}" if isinstance(value, float) else value


def _write_csv(experiments: "list[AnyExperiment]", path: Path | None) -> None:
    from alphasieve.cli.output import note
    from alphasieve.tools.reports.tables import csv_text, row_of

    if path:
        path.write_text(csv_text([row_of(e) for e in experiments]), "utf-8-sig", newline="")
        note(f"Wrote {len(experiments):,} rows to {path}.")
