"""Which experiment grew out of which."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from alphasieve.schemas.experiment import StoredExperiment


def family_trees(experiments: Sequence[StoredExperiment]) -> Iterator[tuple[int, StoredExperiment]]:
    """Each experiment with its depth, followed by its descendants."""
    known = {experiment.id for experiment in experiments}
    children: dict[str | None, list[StoredExperiment]] = defaultdict(list)
    for experiment in reversed(experiments):
        children[experiment.parent_id if experiment.parent_id in known else None].append(experiment)
    waiting = [(0, root) for root in children[None]]
    while waiting:
        depth, experiment = waiting.pop()
        yield depth, experiment
        waiting += [(depth + 1, child) for child in children[experiment.id]]
