"""The first stage of a design: which fields are on offer, and which the model picked."""

from typing import Any

from alphasieve.agents.lab import Lab
from alphasieve.agents.llm.drafts import LONGEST_PROSE
from alphasieve.agents.llm.replies import UnusableReplyError
from alphasieve.schemas.fields import FieldMetadata
from alphasieve.schemas.llm import FieldChoice
from alphasieve.tools.strategy.corrections import respell
from alphasieve.tools.strategy.manifest import DataFieldManifest


def fields_on_offer(
    lab: Lab, manifest: DataFieldManifest
) -> tuple[list[FieldMetadata], list[FieldMetadata]]:
    """The fields that any design may read, such as prices, and those that have to be picked."""
    known = lab.ground.environment.fields
    usable = [f for f in manifest.fields if f.category == "price" or f.canonical_name in known]
    prices = [field for field in usable if field.category in ("price", "volume")]
    others = [field for field in usable if field not in prices]
    # Exports often carry one stray column, such as a count of ticks, which is not worth a call.
    if [(field.category, field.frequency) for field in others] == [("other", "bar")]:
        return usable, []
    return prices, others


def read_choice(
    manifest: DataFieldManifest, reply: dict[str, Any]
) -> tuple[FieldChoice, list[str]]:
    """The fields that were picked, by their canonical names, and the corrections made."""
    choice, names = FieldChoice.model_validate(reply), manifest.names()
    fields, corrections, problems = [], [], []
    for name in choice.fields:
        if name in names:
            fields.append(names[name])
        elif respelling := respell(name, names, ()):
            fields.append(names[respelling.corrected])
            corrections.append(f"{name} -> {respelling.corrected} ({respelling.reason})")
        else:
            near = ", ".join(manifest.validate_field(name).suggestions)
            advice = f"The nearest are: {near}." if near else "Pick among those listed."
            problems.append(f"fields: the data has no field {name!r}. {advice}")
    if problems:
        raise UnusableReplyError(*problems)
    return FieldChoice(idea=choice.idea[:LONGEST_PROSE], fields=fields), corrections
