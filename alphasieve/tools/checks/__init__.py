"""Could a strategy have been traded? The holdout cannot see a fault that runs through all the data.

To add a check, write a function from a `Candidate` to a `Finding`, and list it in `CHECKS`.
"""

from collections.abc import Callable
from typing import NamedTuple

from alphasieve.schemas.checks import Check
from alphasieve.tools.checks.candidate import Candidate, Finding
from alphasieve.tools.checks.costs import check_capacity, check_costs
from alphasieve.tools.checks.gains import check_concentration, check_exposure, check_survivorship
from alphasieve.tools.checks.look_ahead import check_look_ahead
from alphasieve.tools.checks.spread import check_spread


class Checker(NamedTuple):
    name: str
    find: Callable[[Candidate], Finding]
    in_search: Callable[[Candidate], bool] = lambda _: True
    """Whether to run it in every promising cycle. One that cannot fail waits for the champion."""


def _never(_: Candidate) -> bool:
    return False


CHECKS = [
    Checker("costs", check_costs),
    Checker("spread", check_spread),
    Checker("look_ahead", check_look_ahead),
    Checker("survivorship", check_survivorship, _never),
    Checker("concentration", check_concentration, _never),
    Checker("exposure", check_exposure, _never),
    Checker("capacity", check_capacity, lambda candidate: bool(candidate.costs.capital)),
]


def run_checks(candidate: Candidate) -> tuple[Check, ...]:
    return tuple(_run(checker, candidate) for checker in CHECKS)


def first_failure(candidate: Candidate) -> Check | None:
    """All that a search needs to know, with as little work as that takes."""
    checks = (_run(checker, candidate) for checker in CHECKS if checker.in_search(candidate))
    return next((check for check in checks if check.status == "failed"), None)


def _run(checker: Checker, candidate: Candidate) -> Check:
    status, message = checker.find(candidate)
    return Check(name=checker.name, status=status, message=message)
