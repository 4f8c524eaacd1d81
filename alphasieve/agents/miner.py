"""The steps of a campaign that mines: choosing an arm, mining, and designing a book."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from alphasieve.agents.designer import design_line, first_new_design, reserve
from alphasieve.agents.state import ARMS, DESIGN, PROPOSED, TRACE, BranchState, Delta
from alphasieve.agents.step import Step, StepContext
from alphasieve.schemas.factors import Factor, MiningStage, Pool, StoredFactor
from alphasieve.schemas.keys import mining_trial_key
from alphasieve.schemas.seal import Trials
from alphasieve.tools.factors.mining import Miner
from alphasieve.tools.factors.screen import Score, shards_of
from alphasieve.tools.scenarios.trading import TradingEngine
from alphasieve.tools.search.book_search import GENERATIONS, BookSearch
from alphasieve.tools.search.books import BookSpace
from alphasieve.tools.text import counted

MINER = "miner"


class Mining:
    """A cycle's mining. It scores on the executor, and saves each step as it is made."""

    def __init__(self, context: StepContext) -> None:
        engine = context.engine
        assert isinstance(engine, TradingEngine)  # noqa: S101
        assert engine.books is not None  # noqa: S101
        self._context, self.engine, self._scenario = context, engine, engine.scenario
        self.space: BookSpace = engine.books
        self.miner = Miner(self.space.vocabulary, self._score, context.request.seed)

    def search(self, state: BranchState) -> BookSearch:
        context = self._context
        return BookSearch(self.space, state[TRACE], context.operation_id, context.request.seed)

    def pool_before(self, cycle: int) -> Pool | None:
        """As the campaign's earlier cycles left it."""
        own = {"operation_id": self._context.operation_id}
        earlier = [stage for stage in self._context.store.mining.find(own) if stage.cycle < cycle]
        return max(earlier, key=lambda stage: stage.cycle).pool if earlier else None

    def stage(self) -> MiningStage:
        """This cycle's, as far as it has come."""
        context = self._context
        if begun := context.store.mining.get(context.experiment_id):
            return begun
        pool, trials = self.pool_before(context.cycle), Trials()
        if pool is None:
            pool, trials = self.miner.first_pool(self._stored())
        stage = MiningStage(
            id=context.experiment_id,
            operation_id=context.operation_id,
            cycle=context.cycle,
            pool=pool,
            last_generation=pool.generation + GENERATIONS,
        )
        return self.advanced(stage, pool.but(is_growing=False), trials, "first")

    def advanced(self, stage: MiningStage, pool: Pool, trials: Trials, *work: str) -> MiningStage:
        """Count the trials, store the new factors, and save the stage, in that order."""
        context, scenario, store = self._context, self._scenario, self._context.store
        until = scenario.split.validation_start
        if trials.count:
            context.fix_split()
            before = stage.pool.model_dump_json()
            key = mining_trial_key(scenario.seal, scenario.key, self.miner.seed, before, [*work])
            store.record_trials(key, scenario.seal, "mining", "factors", trials, until)
        for factor in (factor for factor in pool.mined if factor not in stage.pool.mined):
            stored = StoredFactor(
                **dict(factor),
                id=f"{scenario.seal}-{factor.name}",
                seal=scenario.seal,
                dataset=scenario.dataset,
                mined_until=until,
                campaign=context.operation_id,
            )
            store.factors.create(stored)
        stage = stage.but(pool=pool, trials=stage.trials + trials)
        store.mining.put(stage)
        return stage

    def _stored(self) -> list[Factor]:
        """What earlier campaigns mined without seeing any bar of this validation window."""
        scenario = self._scenario
        found = self._context.store.factors.find({"seal": scenario.seal})
        return [
            Factor(**{name: getattr(factor, name) for name in Factor.model_fields})
            for factor in sorted(found, key=lambda factor: -(factor.gain or 0))
            if factor.mined_until <= scenario.split.validation_start
        ]

    def _score(self, formulas: Sequence[str], pool: tuple[str, ...]) -> list[Score]:
        context = self._context

        def scored(shard: Sequence[str]) -> list[Score]:
            context.progress(0, 1)
            scores: list[Score] = context.executor(
                lambda engine, _: engine.screen().scores(shard, pool), context.progress
            )
            return scores

        # Not the steps' own threads: with one of those, this step would wait for itself.
        with ThreadPoolExecutor(context.workers, thread_name_prefix="miner") as threads:
            return [score for part in threads.map(scored, shards_of(formulas)) for score in part]


class Allocator(Step):
    name: str = "allocator"

    def work(self, state: BranchState) -> tuple[None, Delta]:
        mining, proposing = Mining(self.context), self.context.designer_model is not None
        arms = mining.search(state).arms(mining.pool_before(self.context.cycle), proposing)
        return None, state.write(ARMS, arms)


class FactorMiner(Step):
    name: str = MINER

    def work(self, state: BranchState) -> tuple[str, Delta]:
        mining = Mining(self.context)
        stage, known = mining.stage(), mining.pool_before(self.context.cycle)
        if proposed := state.get(PROPOSED):
            source, proposals = proposed
            pool, trials = mining.miner.consider(stage.pool, proposals, source)
            formulas = (formula for formula, _ in proposals)
            stage = mining.advanced(stage.but(has_asked=True), pool, trials, *formulas)
        while stage.pool.generation < stage.last_generation:
            stage = mining.advanced(stage, *mining.miner.next_generation(stage.pool))
        mining.engine.release_screen()
        pool = stage.pool
        new = [factor for factor in pool.mined if not known or factor not in known.mined]
        lines = [
            f"Scored {counted(stage.trials.count, 'formula')} on the training window. The pool has "
            f"{len(pool.known)} known factors and {len(pool.mined)} mined.",
            *(f"{factor.name}: {factor.formula}" for factor in new),
        ]
        return "\n".join(lines), {}


class BookDesigner(Step):
    """Writes no design if the rules' turn comes before any arm has a new book."""

    name: str = "book_designer"

    def work(self, state: BranchState) -> tuple[str | None, Delta]:
        mining, arms = Mining(self.context), state[ARMS]
        engine, is_free = self.context.engine, partial(reserve, self.context, state[TRACE])
        pool, search = mining.pool_before(self.context.cycle + 1), mining.search(state)
        for arm in arms[: arms.index("rules")] if pool else ():
            assert pool is not None  # noqa: S101
            proposals = search.proposals(arm, pool)
            if design := first_new_design(engine, is_free, proposals):
                return design_line(design), state.write(DESIGN, design)
        return None, {}
