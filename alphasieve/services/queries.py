"""Which tests on the holdout an experiment has had."""

from alphasieve.firestore.store import Store
from alphasieve.schemas.campaign import Campaign
from alphasieve.schemas.experiment import Experiment


def holdout_tests(store: Store, experiment: Experiment) -> list[Campaign]:
    """The campaigns that opened the holdout for this very experiment, oldest first."""
    seal = store.seals.require(experiment.context.seal)
    openers = (store.campaigns.get(o.operation_id) for o in (*seal.retired, *seal.openings))
    return [
        campaign
        for campaign in openers
        if campaign and campaign.conclusion and campaign.conclusion.holdout
        if campaign.conclusion.champion == experiment.id
    ]
