"""A trained model, and the form in which it is stored.

Models are stored with safetensors, which holds only arrays and cannot run code. Format 1 holds a
classifying network for each stage. Format 2 holds a regression, with one or more parts for each.
"""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

from alphasieve.schemas.errors import StoreError
from alphasieve.tools.arrays import Floats
from alphasieve.tools.training.examples import Scaling
from alphasieve.tools.training.network import Network
from alphasieve.tools.training.ridge import Ridge
from alphasieve.tools.training.trees import Trees

_FORMAT_VERSION = 2

Part = Network | Ridge | Trees
_Arrays = dict[str, NDArray[Any]]


class Stage(NamedTuple):
    """One fit. It predicts until the next stage begins."""

    since: int | None
    """The time of the first bar that it predicts, in seconds since 1970.

    `None` covers all bars, those it learned from too.
    """
    parts: tuple[Part, ...]
    """One for each of the model's kinds. Their predictions are averaged."""
    prior: Floats
    """The uninformed guess: the share of each class, or the one mean of a regression."""


class Origin(NamedTuple):
    """What a regression needs in order to go on refitting as it began."""

    seed: int
    first_bar: int
    """The time at which the data that it learned from began, in seconds since 1970."""


@dataclass(frozen=True, eq=False)
class TrainedModel:
    """It has one stage for each refit, so that no bar is predicted by a later fit."""

    inputs: tuple[str, ...]
    """The formulas that it was fed, with features and parameters filled in."""
    timeframe: str
    stages: tuple[Stage, ...]
    origin: Origin | None = None
    """`None` for a classifier."""

    @property
    def window(self) -> int:
        """The rows behind one prediction."""
        return max(part.window if isinstance(part, Network) else 1 for part in self.stages[0].parts)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.to_bytes()).hexdigest()

    def to_bytes(self) -> bytes:
        arrays: _Arrays = {}
        stages: list[dict[str, Any]] = []
        for number, (since, parts, prior) in enumerate(self.stages):
            if self.origin is None:
                stages.append({"since": since} | _write(parts[0], f"{number}/", arrays))
            else:
                written = [_write(part, f"{number}/{at}/", arrays) for at, part in enumerate(parts)]
                stages.append({"since": since, "prior": prior.tolist(), "parts": written})
        header = {
            "version": _FORMAT_VERSION if self.origin else 1,
            "inputs": self.inputs,
            "timeframe": self.timeframe,
            "stages": stages,
            **(self.origin._asdict() if self.origin else {}),
        }
        # A tensor rather than metadata, which safetensors reads back from files only.
        return save({**arrays, "header": _array_of(json.dumps(header))})

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        try:
            arrays = load(data)
            header = json.loads(arrays["header"].tobytes())
            if header["version"] > _FORMAT_VERSION:
                raise StoreError(
                    f"The model is stored in format {header['version']}, and this version of "
                    f"Alphasieve reads up to {_FORMAT_VERSION}. Upgrade Alphasieve."
                )
            origin = Origin(header["seed"], header["first_bar"]) if header["version"] > 1 else None
            stages = []
            for number, stage in enumerate(header["stages"]):
                if origin is None:
                    parts = [_read(stage, f"{number}/", arrays)]
                else:
                    found = enumerate(stage["parts"])
                    parts = [_read(part, f"{number}/{at}/", arrays) for at, part in found]
                stages.append(Stage(stage["since"], tuple(parts), np.array(stage["prior"])))
            return cls(tuple(header["inputs"]), header["timeframe"], tuple(stages), origin)
        except (SafetensorError, KeyError, TypeError, ValueError) as error:
            raise StoreError(
                f"These {len(data):,} bytes are damaged, or are not an Alphasieve model ({error}). "
                "Restore the file, or run the strategy's research again."
            ) from error


def _write(part: Part, prefix: str, arrays: _Arrays) -> dict[str, Any]:
    """Add a part's arrays under a prefix, and return the rest of it as plain values."""
    own: Mapping[str, NDArray[Any]]
    values: dict[str, Any]
    match part:
        case Network():
            own = part.weights
            values = {
                "weights": list(part.weights),
                "prior": part.prior.tolist(),
                "spread": part.spread,
                "window": part.window,
            }
        case Ridge():
            own = {"slopes": part.slopes, "deviations": part.deviations}
            values = {"kind": "ridge", "intercept": part.intercept, "penalty": part.penalty}
        case Trees():
            own, values = {"text": _array_of(part.text)}, {"kind": "trees"}
    arrays |= {prefix + name: array for name, array in {**own, **part.scaling._asdict()}.items()}
    return values


def _read(values: Mapping[str, Any], prefix: str, arrays: _Arrays) -> Part:
    scaling = Scaling(arrays[f"{prefix}centre"], arrays[f"{prefix}gain"])
    match values.get("kind"):
        case "ridge":
            slopes, deviations = arrays[f"{prefix}slopes"], arrays[f"{prefix}deviations"]
            return Ridge(scaling, slopes, deviations, values["intercept"], values["penalty"])
        case "trees":
            return Trees(scaling, arrays[f"{prefix}text"].tobytes().decode())
    weights = {name: arrays[prefix + name] for name in values["weights"]}
    return Network(weights, scaling, np.array(values["prior"]), values["spread"], values["window"])


def _array_of(text: str) -> NDArray[np.uint8]:
    return np.frombuffer(text.encode(), np.uint8)
