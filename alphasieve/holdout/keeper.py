"""What the pipelines need of whoever keeps a scenario's sealed data."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

from alphasieve.schemas.campaign import CampaignResult, Conclusion
from alphasieve.schemas.evidence import Holdout, RowHoldout
from alphasieve.schemas.experiment import StoredExperiment
from alphasieve.schemas.scenario import StoredScenario
from alphasieve.schemas.seal import Trials
from alphasieve.tools.scenarios.engine import Engine


class HoldoutKeeper(Protocol):
    """There is one for markets and one for tables. Each takes its own kind of experiment."""

    @property
    def scenario(self) -> StoredScenario: ...

    @property
    def engine(self) -> Engine[Any, Any]:
        """It holds the data outside the seal, and is all that the steps of a cycle get."""

    def introduction(self, home: Path) -> str:
        """How the data was read and split. The home remembers which warnings were given."""

    def fix_split(self) -> None:
        """Store the seal. Until a trial has been counted, the user may still split another way."""

    def trials(self) -> Trials:
        """All that were ever run on this data."""

    def incumbent(self, recalled: Sequence[Any]) -> StoredExperiment | None:
        """An earlier experiment that a new campaign has to beat, and so runs first."""

    def choose_champion(self, experiments: Sequence[Any]) -> StoredExperiment | None: ...

    def conclude(self, champion: Any, rivals: Sequence[Any]) -> Conclusion:
        """The case for the champion, if there is one, from the research data alone."""

    def cite(self, champion: Any, conclusion: Conclusion) -> Conclusion | None:
        """The conclusion with its verdict, if an earlier test has answered the same question."""

    def opening_message(self, champion: Any, conclusion: Conclusion, insist: bool) -> str | None:
        """What to say before opening the seal, or `None` to leave it shut.

        With `insist` it opens even for a champion that is not credible, unless a check failed.
        """

    def test(self, champion: Any) -> Holdout | RowHoldout:
        """Spend an opening. An operation that is resumed gets the one that it had."""

    def deliver(self, result: CampaignResult[Any, Any, Any, Any]) -> None:
        """Hand over whatever the campaign was run for, such as a submission."""
