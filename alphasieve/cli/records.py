"""`alphasieve experiments` and `operations`, and what all listings of stored records share."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from alphasieve.atomic_write import write_file
from alphasieve.cli.options import After, Id, Json, Limit
from alphasieve.cli.output import note, print_json, print_table, say

if TYPE_CHECKING:
    from alphasieve.firestore.store import Store
    from alphasieve.schemas.experiment import StoredExperiment
    from alphasieve.schemas.journal import CampaignEntry
    from alphasieve.schemas.record import Keyed

experiments = typer.Typer(help="What research has tried.", no_args_is_help=True)

Csv = Annotated[Path | None, typer.Option(metavar="FILE", help="Also write them as CSV.")]
Status = Literal["completed", "gate_rejected_training", "gate_rejected_backtest"]

operations = typer.Typer(help="Every run, with its state and any error.", no_args_is_help=True)

PAGE = 50


@operations.command("list")
def list_operations(limit: Limit = None, after: After = None, json: Json = False) -> None:
    """List operations, newest first."""
    from alphasieve.schemas.settings import read_settings
    from alphasieve.services.journal import newest_operations
    from alphasieve.tools.text import shortened

    limit = limit or (None if json else PAGE)
    with stored() as store:
        found = list(islice(newest_operations(store, read_settings().home, after), limit))
    if json:
        print_json(found)
    elif found:
        print_table(
            ["Id", "Started (UTC)", "Task", "Data", "Brief", "State", "Outcome"],
            (
                (o.id, f"{o.started:%Y-%m-%d %H:%M}", o.task, o.request.get("data") or "",
                 shortened(" ".join(str(o.request.get("brief") or "").split()), 40), o.state,
                 o.error or o.outcome or "")
                for o in found
            ),
        )  # fmt: skip
    footnote(found, limit, "operations")


@operations.command("show")
def show_operation(key: Id, json: Json = False) -> None:
    """Show one operation, with its request."""
    from alphasieve.schemas.settings import read_settings
    from alphasieve.services.liveness import as_it_stands

    with stored() as store:
        operation = as_it_stands(store.operations.require(key), read_settings().home)
    if json:
        print_json(operation)
        return
    facts = (
        operation.model_dump(mode="json", exclude={"request", "scenario", "heartbeat"})
        | operation.request
    )
    print_table(["Field", "Value"], ((k, value) for k, value in facts.items() if value is not None))


def stored() -> "AbstractContextManager[Store]":
    from alphasieve.firestore.store import open_store
    from alphasieve.schemas.settings import read_settings

    return open_store(read_settings())


def footnote(
    found: "Sequence[Keyed | CampaignEntry]",
    limit: int | None,
    kind: str,
    made_by: str = "research",
) -> None:
    if not found:
        note(f"No {kind}. `alphasieve {made_by}` makes one.")
    elif len(found) == limit:
        note(f"For older ones: alphasieve {kind} list --after {found[-1].id}")


@experiments.command("list")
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
    from alphasieve.schemas.settings import read_settings
    from alphasieve.services.datasets import spellings_of
    from alphasieve.services.queries import holdout_verdicts, newest_experiments
    from alphasieve.tools.text import ratio

    limit = limit or (None if json or csv else PAGE)
    with stored() as store:
        matching = newest_experiments(
            store,
            campaign=campaign,
            after=after,
            datasets=spellings_of(data, read_settings()),
            status=status,
            rating=verdict,
            source=source,
        )
        found = list(islice(matching, limit))
        tested = holdout_verdicts(store, found)
    _write_csv(found, tested, csv)
    if json:
        print_json(found)
    elif found and not csv:
        print_table(
            ["Id", "Strategy", "Data", "Designer", "Verdict", "Score", "Holdout"],
            (
                (e.id, e.strategy_name, e.context.dataset, e.source, e.assessment.verdict,
                 ratio(e.score), tested[e.id] or "")
                for e in found
            ),
        )  # fmt: skip
    footnote(found, limit, "experiments")


@experiments.command()
def show(key: Id, json: Json = False) -> None:
    """Show an experiment, or a campaign's champion, with its strategy file."""
    from alphasieve.schemas.experiment import Experiment
    from alphasieve.services.queries import find_experiment, holdout_tests

    with stored() as store:
        experiment = find_experiment(store, key)
        tests = holdout_tests(store, experiment)
    if json:
        print_json(experiment)
        return
    from alphasieve.tools.reports.summaries import experiment_summary, unmarked
    from alphasieve.tools.strategy import dump_strategy
    from alphasieve.tools.text import metric_rows

    say(unmarked(experiment_summary(experiment, tests)) + "\n")
    if not isinstance(experiment, Experiment):
        return
    if validation := experiment.backtest_result:
        training = metric_rows(experiment.training_result.metrics)
        both = zip(training, metric_rows(validation), strict=True)
        print_table(("Metric", "Training", "Validation"), [(*a, b[1]) for a, b in both])
    say(f"\n{experiment.context.costs.describe()}\n\n{dump_strategy(experiment.strategy)}")


@experiments.command()
def compare(
    keys: Annotated[list[str], typer.Argument(metavar="ID...")], csv: Csv = None, json: Json = False
) -> None:
    """Put experiments or campaigns' champions side by side, with their validation figures."""
    from alphasieve.services.queries import find_experiment, holdout_verdicts
    from alphasieve.tools.reports.tables import row_of

    with stored() as store:
        found = [find_experiment(store, key) for key in keys]
        tested = holdout_verdicts(store, found)
    rows = [row_of(experiment, tested[experiment.id]) for experiment in found]
    _write_csv(found, tested, csv)
    if json:
        print_json(rows)
        return
    names = dict.fromkeys(name for row in rows for name in row if name != "id")
    print_table(
        ["", *(e.id for e in found)],
        ((name, *(cell(row.get(name)) for row in rows)) for name in names),
    )
    if len({experiment.context.scenario for experiment in found}) > 1:
        say("\nThese ran on different data, dates or costs, so their figures are not comparable.")


@experiments.command()
def export(
    key: Annotated[str, typer.Argument(metavar="ID", help="An experiment, or a campaign.")],
    out: Annotated[Path | None, typer.Option(help="Default: standard output.")] = None,
    json: Json = False,
) -> None:
    """Write a strategy, or a campaign's champion, as a file with its parameters frozen."""
    from alphasieve.services.queries import find_trading_experiment
    from alphasieve.services.signals import frozen_strategy
    from alphasieve.tools.strategy import dump_strategy

    with stored() as store:
        strategy = frozen_strategy(find_trading_experiment(store, key))
    if out:
        write_file(out, dump_strategy(strategy))
    if json:
        print_json(strategy)
    else:
        say(f"Wrote {out}." if out else dump_strategy(strategy).rstrip())


def cell(value: object) -> object:
    return "n/a" if value is None else f"{value:.4g}" if isinstance(value, float) else value


def _write_csv(
    found: "list[StoredExperiment]", tested: dict[str, str | None], path: Path | None
) -> None:
    from alphasieve.tools.reports.tables import csv_text, row_of

    if path:
        write_file(path, csv_text([row_of(e, tested[e.id]) for e in found]), "utf-8-sig")
        note(f"Wrote {len(found):,} rows to {path}.")
