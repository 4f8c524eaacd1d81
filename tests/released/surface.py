"""What users' programs can rely on: commands, options, Python names, and record fields.

Run it at a release to record that: python -m tests.released.surface > tests/released/N-surface.json
"""

import inspect
import json
from typing import Literal, get_args, get_origin

from pydantic import BaseModel
from typer.main import get_command

import alphasieve
from alphasieve.cli.app import app


def choices(annotation):
    if get_origin(annotation) is Literal:
        return get_args(annotation)
    return [choice for part in get_args(annotation) for choice in choices(part)]


def commands(command=None, path="alphasieve"):
    command = command or get_command(app)
    options = {
        name: {
            "required": option.required,
            "default": repr(option.default),
            "choices": dict.fromkeys(choices(option.type_descriptor.annotation), True),
        }
        for option in command.params
        for name in (*option.opts, *option.secondary_opts)
        if name.startswith("-")
    }
    arguments = [option.name for option in command.params if not option.opts[0].startswith("-")]
    found = {path: {"options": options, "arguments": len(arguments)}}
    for name, child in getattr(command, "commands", {}).items():
        found |= commands(child, f"{path} {name}")
    return found


def signature(function):
    parameters = inspect.signature(function).parameters.values()
    return {
        "is_async": inspect.iscoroutinefunction(function),
        "parameters": {
            p.name: {
                "position": at if p.kind is p.POSITIONAL_OR_KEYWORD else p.kind.name,
                "default": "required" if p.default is p.empty else repr(p.default),
            }
            for at, p in enumerate(parameters)
        },
    }


def fields(annotation):
    """The field names of the records in an annotation, and of those that they hold."""
    if inspect.isclass(annotation) and issubclass(annotation, BaseModel):
        annotation.model_rebuild()
        return {name: fields(field.annotation) for name, field in annotation.model_fields.items()}
    parts = get_args(annotation) or get_args(getattr(annotation, "__default__", None))
    if inspect.isclass(default := getattr(annotation, "__default__", None)):
        parts = [default]
    return {name: inner for part in reversed(parts) for name, inner in fields(part).items()}


def described(thing):
    if not inspect.isclass(thing):
        return signature(thing)
    own = [parent for parent in thing.__mro__ if parent.__module__.startswith("alphasieve")]
    names = {
        name for parent in own for name in vars(parent) if not name.startswith(("_", "model_"))
    }
    members = {name: inspect.getattr_static(thing, name) for name in sorted(names)}
    found = {
        "members": {n: signature(m) if inspect.isfunction(m) else {} for n, m in members.items()},
        "parents": {p.__name__: True for p in own if p.__name__ in alphasieve.__all__},
        "fields": fields(thing),
    }
    if not issubclass(thing, BaseModel | Exception) and thing is not alphasieve.BacktestResult:
        found["constructor"] = signature(thing)
    return found


def surface():
    names = {name: described(getattr(alphasieve, name)) for name in alphasieve.__all__}
    return {"commands": commands(), "python": names}


if __name__ == "__main__":
    print(json.dumps(surface(), sort_keys=True))  # noqa: T201
