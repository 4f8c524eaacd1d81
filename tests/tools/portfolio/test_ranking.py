import numpy as np
import pytest

from alphasieve.tools.portfolio import Picks, pick


@pytest.mark.parametrize("sign", [1.0, -1.0])
@pytest.mark.parametrize("wanted", [1, 7, 60])
def test_picks_are_those_of_a_stable_sort(sign, wanted):
    rng = np.random.default_rng(wanted)
    scores = rng.integers(-9, 9, (200, 60)) / 3
    scores[rng.random(scores.shape) < rng.random((200, 1)) * 1.1] = np.nan

    picks = pick(scores, Picks(sign, wanted))

    for line, found in zip(scores, picks, strict=True):
        best = np.argsort(-sign * line, kind="stable")[:wanted]
        assert found[found >= 0].tolist() == sorted(best[~np.isnan(line[best])])
