import pytest

import alphasieve
from tests.markets import walk

TABLE = walk(["AAA", "BBB"], 4)
MEMBERS = [True] * 6 + [False] * 2


@pytest.mark.parametrize("words", [(True, False), ("TRUE", "FALSE"), ("Yes", "no"), (1, 0)])
@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_membership_is_read_however_yes_and_no_are_written(words, kind, tmp_path):
    table = TABLE.assign(in_universe=[words[not member] for member in MEMBERS])
    getattr(table, f"to_{kind}")(tmp_path / f"bars.{kind}", index=False)
    found = alphasieve.evaluate("in_universe", tmp_path / f"bars.{kind}")["in_universe"]
    assert found.to_numpy().T.ravel().tolist() == MEMBERS


def test_membership_that_cannot_be_read_is_named():
    with pytest.warns(UserWarning, match="whether the symbol is a member"):
        alphasieve.load_data(TABLE.assign(in_universe="sometimes"))
