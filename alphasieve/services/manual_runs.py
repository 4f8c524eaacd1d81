"""The user's own backtests, sweeps and formulas. They store no experiment, but keep to the seal."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from alphasieve.firestore.store import Store, open_store
from alphasieve.holdout.market_seal import MarketSeal, find_seal, record_unsealed_use
from alphasieve.schemas.backtest import Costs
from alphasieve.schemas.keys import manual_trial_key
from alphasieve.schemas.remedies import Option, Remedy, Wording
from alphasieve.schemas.seal import Trials
from alphasieve.schemas.settings import read_settings
from alphasieve.schemas.timeframe import Timeframe
from alphasieve.services.stored_factors import with_factors, written_out
from alphasieve.tools.arrays import Floats
from alphasieve.tools.backtest import Backtest, Sweep, run_backtest, run_sweep
from alphasieve.tools.backtest.weight_table import WeightTable
from alphasieve.tools.data.market import Market
from alphasieve.tools.data.panel import Panel
from alphasieve.tools.evidence.split import span
from alphasieve.tools.evidence.trials import BLOCKS, trials_of
from alphasieve.tools.formulas import Scope, evaluate_formulas
from alphasieve.tools.formulas.parser import parse_all
from alphasieve.tools.progress import Progress, unwatched
from alphasieve.tools.strategy import CompiledStrategy, Source, compile_strategy, manifest_of
from alphasieve.tools.strategy.manifest import market_value_warnings


@dataclass(frozen=True)
class ManualRun:
    """A market as far as the seal lets the user see it."""

    store: Store
    market: Market
    command: str
    sealed: MarketSeal | None
    tell: Callable[[str], None]

    def backtest(self, source: Source, costs: Costs, seed: int) -> Backtest:
        strategy = self._compile(source)
        result = run_backtest(strategy, self.market, costs, supplied=self._supplied(strategy, seed))
        self._count(strategy, costs, seed, Trials(count=1, independent=1))
        return result

    def count_weights(self, table: WeightTable, costs: Costs) -> None:
        """A table of positions that was traded on this data is a trial, as a backtest is."""
        seal, market = self.ledger(), self.market.fingerprint
        key = manual_trial_key(seal, self.command, market, table.fingerprint, costs, None)
        trials = Trials(count=1, independent=1)
        self.store.record_trials(key, seal, self.command, table.name, trials)

    def sweep(
        self, source: Source, costs: Costs, seed: int, progress: Progress = unwatched
    ) -> Sweep:
        strategy = self._compile(source)
        sweep = run_sweep(
            strategy,
            self.market,
            costs,
            supplied=self._supplied(strategy, seed),
            blocks=BLOCKS,
            progress=progress,
        )
        self._count(strategy, costs, seed, trials_of(sweep))
        return sweep

    def evaluate(
        self, formulas: Mapping[str, str], timeframe: str | None
    ) -> tuple[Panel, dict[str, Floats]]:
        formulas = {name: written_out(formula) for name, formula in formulas.items()}
        manifest = manifest_of(self.market)
        scope = Scope(manifest.names(), groups=manifest.group_names())
        for warning in market_value_warnings(parse_all(formulas, scope).values(), manifest):
            self.tell(warning)
        computed = evaluate_formulas(
            formulas, self.market, scope.fields, Timeframe.parse(timeframe) if timeframe else None
        )
        if self.sealed is None:
            self._record_use()
        return computed

    def ledger(self) -> str:
        """The id to count this run's trials under."""
        if self.sealed is None:
            return self._record_use()
        self.sealed.share_ledger()
        return self.sealed.seal.id

    def _compile(self, source: Source) -> CompiledStrategy:
        strategy = compile_strategy(with_factors(source), self.market)
        for warning in strategy.warnings:
            self.tell(warning)
        return strategy

    def _supplied(self, strategy: CompiledStrategy, seed: int) -> dict[str, Floats]:
        if strategy.config.model is None:
            return {}
        from alphasieve.tools.training.fitting import walk_forward

        self.tell("The model is refitted as it goes, and trades only on bars that it has not seen.")
        if strategy.config.is_mined:
            self.tell("Its factors were mined. On the bars that they came from, it looks too good.")
        return {"prediction": walk_forward(strategy, self.market, seed=seed)}

    def _count(self, strategy: CompiledStrategy, costs: Costs, seed: int, trials: Trials) -> None:
        seal = self.ledger()
        model, market = strategy.config.model, self.market.fingerprint
        variant = seed if model and model.kind != "ridge" else None
        key = manual_trial_key(seal, self.command, market, strategy.fingerprint, costs, variant)
        self.store.record_trials(key, seal, self.command, strategy.config.name, trials)

    def _record_use(self) -> str:
        """A seal that is made later finds this, and its verdicts say what was run."""
        return record_unsealed_use(self.store, self.market, self.command)


@contextmanager
def manual_run(
    market: Market,
    command: str,
    include_holdout: bool,
    tell: Callable[[str], None],
    wording: Wording,
) -> Iterator[ManualRun]:
    """`tell` gets what the user should know about the seal."""
    with open_store(read_settings()) as store:
        sealed = find_seal(store, market)
        looking = False
        if sealed and span(market)[1] > (sealed_from := sealed.seal.split.holdout_start):
            looking = include_holdout
            if looking:
                tell(
                    f"This includes the holdout, sealed from {sealed.label(sealed_from)}. "
                    "The look is recorded, and later verdicts on this data will disclose it."
                )
            else:
                market = sealed.research_market()
                note = Remedy(
                    f"Stopping at the seal: the holdout starts {sealed.label(sealed_from)}. "
                    "Trials before it are counted. ",
                    Option("include_holdout"),
                    " goes on, and is recorded.",
                )
                tell(note.worded(wording))
        yield ManualRun(store, market, command, sealed, tell)
        # A command that failed showed nothing.
        if sealed and looking:
            sealed.record_look(command)
