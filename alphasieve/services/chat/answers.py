"""Answers from the store. None of them runs research, counts a trial or writes a record."""

from collections import Counter
from collections.abc import Callable
from itertools import islice

from alphasieve.holdout.market_seal import find_seal
from alphasieve.schemas.campaign import Campaign
from alphasieve.schemas.errors import NotFoundError
from alphasieve.schemas.experiment import Experiment, StoredExperiment
from alphasieve.schemas.operation import Operation
from alphasieve.schemas.watchlist import DailyWatchlistDocument
from alphasieve.services.chat.analyses import mined_factors
from alphasieve.services.chat.files import describe_data
from alphasieve.services.chat.situation import Reply, Situation
from alphasieve.services.datasets import data_home, open_data
from alphasieve.services.journal import newest_operations
from alphasieve.services.liveness import as_it_stands
from alphasieve.services.queries import (
    best_experiment,
    campaign_result,
    find_experiment,
    find_result,
    find_trading_experiment,
    holdout_tests,
    newest_experiments,
)
from alphasieve.tools.chat.intents import Topic
from alphasieve.tools.evidence.alpha import opening_level
from alphasieve.tools.evidence.assessment import LUCK_LEVEL
from alphasieve.tools.evidence.trials import t_needed
from alphasieve.tools.reports.summaries import (
    bullets,
    campaign_summary,
    experiment_summary,
    leaderboard,
    listed,
    paragraphs,
    text,
)
from alphasieve.tools.reports.verdicts import latest_test_text
from alphasieve.tools.strategy import dump_strategy
from alphasieve.tools.text import chance, counted, listing, percent, ratio, usage_text
from alphasieve.tools.watchlist.rendering import watchlist_summary

HELP = """\
I design trading strategies, backtest them, and say whether an edge is real. You can write:

- **A brief**, for one strategy: `RSI dips on SPX, long only`
- **A campaign**, for many strategies and a verdict: `campaign of 40 cycles: mean reversion`
- **A follow-up**: `again with a 2% stop`, `without the stop`, or `on the NASDAQ instead`
- **A question**, which runs nothing: `why did it fail?`, `what does alpha Sharpe mean?`, \
`what data do I have?`, `what would it hold?`, `show the best so far`, or `show the report`
- **A watchlist**: `watchlist for NASDAQ and TSX`
- **A factor**: `factor: -returns(close, 5)`
- **An audit** of a backtest from elsewhere: `audit`, with its returns attached
- **A request as JSON**, for every option: `{"task": "campaign", "data": "mine", "cycles": 40}`

`stop` stops a run, and `continue` goes on with it. I ask before I open the holdout.

To use your own data, attach a file, or write its path or a dataset's name. Until then, research \
uses the S&P 500 and the NASDAQ Composite from 1999 to 2018."""

_RATINGS = {
    "rejected": "a gate stopped it",
    "poor": "its alpha was not above zero in validation, or in training and validation together",
    "inconclusive": "its results are too weak or too few to tell from luck",
    "promising": "it made money in validation, and its alpha is clearly above zero",
}
_LISTED = 10
_MOST_POSITIONS = 50


def answer(topic: Topic, question: str, chat: Situation) -> Reply:
    return _ANSWERS[topic](question, chat)


def standing_of(operation: Operation, chat: Situation) -> str:
    """How far a run has come, and how to go on with it."""
    name, campaign = f"The {operation.task} {operation.id}", chat.store.campaigns.get(operation.id)
    cycles = operation.request.get("cycles")
    done = f" after {campaign.cycles_done} of {cycles} cycles" if campaign and cycles else ""
    if chat.running and chat.running.id == operation.id:
        return f"{name} is still running{done}. Say `stop` to stop it."
    if operation.state == "completed":
        return f"{name} has finished: {text(str(operation.outcome))}."
    if operation.state == "failed":
        return f"{name} failed{done}: {text(str(operation.error))}"
    if operation.state == "running":
        return f"{name} is running outside this chat{done}."
    if campaign and campaign.conclusion:
        return f"{name} has not opened the holdout for its champion. Say `continue` to go on."
    return f"{name} was stopped{done}. Its results are kept. Say `continue` to go on."


def _status(question: str, chat: Situation) -> Reply:
    operation = chat.running or chat.last_operation()
    if operation is None:
        return Reply("Nothing is running, and nothing has been run yet.")
    return _progress(operation, chat)


def _progress(operation: Operation, chat: Situation) -> Reply:
    standing = standing_of(operation, chat)
    campaign, cycles = chat.store.campaigns.get(operation.id), operation.request.get("cycles")
    if campaign is None or not isinstance(cycles, int):
        return Reply(standing)
    leaders = leaderboard(campaign, chat.store.experiments_of(campaign.id), cycles)
    return Reply(paragraphs(standing, leaders))


def _unfinished(key: str, chat: Situation) -> Reply | None:
    operation = chat.store.operations.get(key)
    if operation is None or operation.state == "completed":
        return None
    return _progress(as_it_stands(operation, chat.settings.home), chat)


def _result(question: str, chat: Situation) -> Reply:
    key = chat.subject_of(question)
    if unfinished := _unfinished(key, chat):
        return unfinished
    found = find_result(chat.store, key)
    if isinstance(found, DailyWatchlistDocument):
        return Reply(watchlist_summary(found), key)
    if isinstance(found, Campaign):
        return Reply(campaign_summary(campaign_result(chat.store, found)), key)
    return Reply(experiment_summary(found, holdout_tests(chat.store, found)), key)


def _why(question: str, chat: Situation) -> Reply:
    key = chat.subject_of(question)
    if unfinished := _unfinished(key, chat):
        return unfinished
    found = find_result(chat.store, key)
    if isinstance(found, DailyWatchlistDocument):
        return Reply(watchlist_summary(found), key)
    if not isinstance(found, Campaign):
        tests = holdout_tests(chat.store, found)
        return Reply(paragraphs(_reasons(found), text(latest_test_text(tests))), key)
    result = campaign_result(chat.store, found)
    ratings = Counter(experiment.assessment.verdict for experiment in result.experiments)
    tally = ", ".join(f"{count} {rating}" for rating, count in ratings.most_common())
    said = paragraphs(
        text(str(result.explanation)),
        f"Its experiments were rated: {tally}.",
        listed(f"Cycle {failure.cycle} failed: {failure.error}" for failure in result.failures[:3]),
        _reasons(find_experiment(chat.store, key)) if result.champion else "",
    )
    return Reply(said, key)


def _reasons(experiment: StoredExperiment) -> str:
    rating = experiment.assessment.verdict
    cause = "it could not have been traded" if experiment.failed_check else _RATINGS[rating]
    reason = f": {cause}" if isinstance(experiment, Experiment) else ""
    return paragraphs(
        f"{text(experiment.strategy_name)} ({experiment.id}) is rated **{rating}**{reason}.",
        listed(experiment.assessment.observations),
    )


def _best(question: str, chat: Situation) -> Reply:
    best = best_experiment(chat.store, chat.study.id if chat.study else None)
    if best is None:
        return Reply(
            "No strategy has passed the gates with enough trades yet. Send a brief, or `campaign`."
        )
    reason = (
        "This is the best on this data, chosen as a champion is: by its score, and first among "
        "those that made money and kept their alpha in validation."
    )
    if best.assessment.verdict == "poor":
        reason += " It is rated poor, so nothing that was tried here shows an edge."
    summary = experiment_summary(best, holdout_tests(chat.store, best))
    return Reply(paragraphs(reason if isinstance(best, Experiment) else "", summary), best.id)


def _rules(question: str, chat: Situation) -> Reply:
    from alphasieve.services.signals import frozen_strategy

    experiment = find_trading_experiment(chat.store, chat.subject_of(question))
    # Indented, since no text can end such a block early.
    file = "".join(
        f"    {line}\n" for line in dump_strategy(frozen_strategy(experiment)).split("\n")
    )
    heading = f"{text(experiment.strategy_name)}, with the parameters that training chose:"
    return Reply(paragraphs(heading, file.rstrip()), experiment.id)


def _holdings(question: str, chat: Situation) -> Reply:
    from alphasieve.services.signals import next_signals

    experiment = find_trading_experiment(chat.store, chat.subject_of(question))
    market = open_data(experiment.context.dataset, chat.settings)
    signals, name = next_signals(chat.store, experiment, market), text(experiment.strategy_name)
    held = [f"{p.symbol}: {p.side}, {percent(p.weight)} ({p.action})" for p in signals.positions]
    held += [f"{order.symbol}: exit" for order in signals.orders if order.action == "exit"]
    more = len(held) - _MOST_POSITIONS
    said = paragraphs(
        f"At the open after the bar of {signals.as_of}, {name} would hold"
        + (":" if held else " nothing."),
        listed([*held[:_MOST_POSITIONS], *([f"and {more} more"] if more > 0 else [])]),
        "These prices are simulated." if market.simulated else "",
        f"It is rated {experiment.assessment.verdict}. "
        + text(latest_test_text(holdout_tests(chat.store, experiment))),
    )
    return Reply(said, experiment.id)


def _files(question: str, chat: Situation) -> Reply:
    key = chat.subject_of(question)
    return Reply(subject=find_result(chat.store, key).id, shows_files=True)


def _data(question: str, chat: Situation) -> Reply:
    from alphasieve.tools.datasets.catalogue import list_datasets

    datasets = (
        f"{entry.name}{' (simulated)' if entry.simulated else ''}: {listing(entry.symbols, 4)}; "
        f"{entry.rows:,} bars of {' and '.join(entry.timeframes)}"
        for entry in list_datasets(data_home(chat.settings))
    )
    said = paragraphs(
        f"Research in this chat uses {text(chat.data)}.",
        describe_data(chat.data, chat.settings),
        "The datasets are:",
        listed(datasets),
        "To change, write `use NAME`, give a file's path, or attach a file.",
    )
    return Reply(said)


def _tried(question: str, chat: Situation) -> Reply:
    runs = list(islice(newest_operations(chat.store, chat.settings.home), _LISTED))
    if not runs:
        return Reply("Nothing has been tried yet. Send a brief, such as `RSI dips on SPX`.")
    said = paragraphs(
        "The latest runs:",
        listed(
            f"{run.id}, {run.task} on {run.request.get('data')}"
            + (f', "{brief}"' if (brief := run.request.get("brief")) else "")
            + f": {run.outcome or run.state}"
            for run in runs
        ),
        "The latest experiments:",
        listed(
            f"{e.id}, {e.strategy_name}: {e.assessment.verdict}, score {ratio(e.score)}"
            for e in islice(newest_experiments(chat.store), _LISTED)
        )
        or "None was stored.",
    )
    return Reply(said)


def _trials(question: str, chat: Situation) -> Reply:
    sealed = find_seal(chat.store, open_data(chat.data, chat.settings))
    if sealed is None:
        return Reply(f"{text(chat.data)} has no seal yet. Its first research will set one.")
    trials, split, spent = sealed.trials(), sealed.seal.split, len(sealed.openings)
    facts = {
        "Data": chat.data,
        "Trials": f"{trials.count:,}, worth {trials.independent:,.0f} independent ones; a score "
        f"of about {t_needed(trials.independent, LUCK_LEVEL):.1f} beats luck",
        "Validation": f"from {sealed.label(split.validation_start)}",
        "Holdout": f"from {sealed.label(split.holdout_start)}, "
        f"{counted(sealed.holdout_days, 'trading day')}",
        "Openings": f"{spent} spent; the next tests at {chance(opening_level(spent + 1))}",
        "Looks outside any test": str(len(sealed.looks)),
    }
    return Reply(bullets(facts))


def _spending(question: str, chat: Situation) -> Reply:
    def spent(key: str) -> str:
        usage = chat.store.usage_of({"operation_id": key})
        return usage_text(usage) if usage else "nothing"

    last = chat.last_operation()
    facts = {
        "Language model": chat.assessor or "none, so nothing here costs money",
        "Budget": "none" if chat.budget is None else f"${chat.budget:g} for each run",
        "Spent by the latest run": spent(last.id) if last else None,
        "Spent on this chat's questions": spent(chat.account),
    }
    return Reply(bullets(facts))


def _costs(question: str, chat: Situation) -> Reply:
    experiment = find_trading_experiment(chat.store, chat.subject_of(question))
    metrics = experiment.backtest_result
    paid = f" In validation it paid {percent(metrics.costs_paid)} of its equity." if metrics else ""
    charged = text(f"{experiment.strategy_name} was charged: {experiment.context.costs.describe()}")
    return Reply(charged + paid, experiment.id)


def _next(question: str, chat: Situation) -> Reply:
    if chat.last_operation() is None:
        return Reply(HELP)
    key = chat.subject_of(question)
    if unfinished := _unfinished(key, chat):
        return unfinished
    experiment = find_experiment(chat.store, key)
    ideas = listed(experiment.assessment.hypotheses)
    rated = f"{text(experiment.strategy_name)} is rated {experiment.assessment.verdict}"
    said = paragraphs(
        f"{rated}. Its assessment would test next:" if ideas else f"{rated}, and suggests no more.",
        ideas,
        "Send a change, such as `again with a 2% stop`, or another brief, or `campaign` for a wide "
        "search. Each trial raises the bar for the next, so prefer ideas that have a reason.",
    )
    return Reply(said, experiment.id)


def _watchlist(question: str, chat: Situation) -> Reply:
    how = "To build one, name the exchanges, as in `watchlist for NASDAQ and TSX`."
    found = chat.store.watchlists.find(order_by="analysis_timestamp_utc", descending=True, limit=1)
    if not found:
        raise NotFoundError(f"No watchlist is stored. {how}")
    return Reply(paragraphs(watchlist_summary(found[0]), f"This is the latest. {how}"), found[0].id)


_ANSWERS: dict[Topic, Callable[[str, Situation], Reply]] = {
    "help": lambda question, chat: Reply(HELP),
    "status": _status,
    "why": _why,
    "best": _best,
    "result": _result,
    "rules": _rules,
    "holdings": _holdings,
    "report": _files,
    "chart": _files,
    "data": _data,
    "tried": _tried,
    "trials": _trials,
    "spending": _spending,
    "costs": _costs,
    "next": _next,
    "watchlist": _watchlist,
    "factors": mined_factors,
}
