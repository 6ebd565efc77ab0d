"""Describing each field of an answer in OpenAPI, from the docstrings of the result's classes."""

import dataclasses
import inspect
import re
import typing
from collections.abc import Iterable, Iterator
from typing import Any

# An entry under "Attributes:" has one name or several, and may run on over indented lines.
_ENTRY = re.compile(r"^ {4}(\w+(?:, \w+)*): (.+(?:\n {8}.+)*)", re.MULTILINE)


def describe_fields(openapi: dict[str, Any], answers: Iterable[Any]) -> None:
    """Add to a description, in place, what the types of these answers say of their fields."""
    for kind in {kind for answer in answers for kind in _dataclasses_in(answer)}:
        schema = openapi["components"]["schemas"].get(kind.__name__, {})
        for base in reversed(kind.__mro__):
            for names, text in _ENTRY.findall(inspect.cleandoc(base.__doc__ or "")):
                for name in schema.get("properties", {}).keys() & names.split(", "):
                    schema["properties"][name]["description"] = " ".join(
                        text.replace("None", "null").split()
                    )


def _dataclasses_in(annotation: Any) -> Iterator[type]:
    inner = typing.get_args(annotation)
    if isinstance(annotation, type) and dataclasses.is_dataclass(annotation):
        yield annotation
        inner = tuple(typing.get_type_hints(annotation).values())
    for each in inner:
        yield from _dataclasses_in(each)
