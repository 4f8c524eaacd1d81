"""`alphasieve data reseal`."""

from datetime import datetime
from typing import Annotated

import typer

from alphasieve.cli.options import Json
from alphasieve.cli.output import print_json, say
from alphasieve.cli.records import stored

data_commands = typer.Typer()

Day = Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="DATE")]


@data_commands.command()
def reseal(
    data: Annotated[str, typer.Argument(help="A dataset's name, a file or a folder.")],
    validation_start: Day = None,
    holdout_start: Day = None,
    json: Json = False,
) -> None:
    """Retire a used holdout into the research data, and seal only the bars that nobody has seen."""
    from alphasieve.holdout import market_seal
    from alphasieve.schemas.settings import read_settings
    from alphasieve.services.datasets import open_data

    market = open_data(data, read_settings())
    dates = [day.date() if day else None for day in (validation_start, holdout_start)]
    with stored() as store:
        sealed = market_seal.reseal(store, market, *dates)
        trials = sealed.trials().count
    split = sealed.seal.split
    if json:
        print_json({**dict(split.model_dump(mode="json")), "holdout_days": sealed.holdout_days})
        return
    say(
        f"Validation now starts on {sealed.label(split.validation_start)}, and the holdout on "
        f"{sealed.label(split.holdout_start)}. It has {sealed.holdout_days:,} trading days, and "
        f"grows as you add data. The {trials:,} trials so far still count."
    )
