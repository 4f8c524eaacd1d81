"""The strategy file: reading it, checking it against a dataset, and correcting its spelling."""

from alphasieve.tools.strategy.compiled import ENDINGS, CompiledStrategy
from alphasieve.tools.strategy.loading import Source, dump_strategy, load_strategy
from alphasieve.tools.strategy.manifest import manifest_of
from alphasieve.tools.strategy.ranges import misfit
from alphasieve.tools.strategy.review import compile_strategy

__all__ = [
    "ENDINGS",
    "CompiledStrategy",
    "Source",
    "compile_strategy",
    "dump_strategy",
    "load_strategy",
    "manifest_of",
    "misfit",
]
