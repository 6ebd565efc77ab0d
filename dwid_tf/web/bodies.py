"""The ink in a request. However it comes, the readers of files read it."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from fastapi import Depends, Query, Request
from starlette.datastructures import UploadFile

from dwid_tf.errors import DwidError
from dwid_tf.ink.bulk import name_some
from dwid_tf.ink.formats.source import ReadOptions, Source
from dwid_tf.ink.ink import Ink
from dwid_tf.ink.reading import read_source

_FILE = {"type": "string", "format": "binary"}
_POINT = {
    "type": "object",
    "required": ["x", "y"],
    "properties": {n: {"type": "number"} for n in ("x", "y", "t", "pressure", "tiltX", "tiltY")},
}
_STROKES = {"type": "array", "items": {"type": "array", "items": _POINT}}
# An option in the body would go unheeded.
_QUERY_ONLY = {"top", "false_accept_rate", "y_axis", "pressure_max", "columns", "part"}


class Submission:
    """A request's files, by the names of their fields. None is parsed until it is asked for."""

    def __init__(self, options: ReadOptions, part: str | None) -> None:
        self._options, self._part = options, part
        self._files: dict[str, list[Source]] = defaultdict(list)
        self._json: bytes | None = None

    async def receive(self, request: Request) -> "Submission":
        """Take in a form's files, or else the body as JSON or as one file."""
        kind = request.headers.get("content-type", "").lower()
        if kind.startswith("multipart/form-data"):
            async with request.form() as form:
                for field, file in form.multi_items():
                    if not isinstance(file, UploadFile):
                        raise DwidError(f"{field} is not a file; options go in the query")
                    self._add(field, await file.read(), file.filename or field)
        elif kind.startswith("application/json"):
            self._json = await request.body()
        else:
            self._add("file", await request.body(), "the body")
        return self

    def documents(self, field: str | None = None) -> list[Ink]:
        """Those of one field, or of all."""
        inks = [ink for source in self._sources(field) for ink in read_source(source)]
        if not inks:
            raise DwidError(f"the request has no {field or 'file'}")
        chosen = [ink for ink in inks if self._part is None or ink.part in (None, self._part)]
        if not chosen:
            raise DwidError(f"there is no part {self._part}")
        return chosen

    def document(self, field: str | None = None) -> Ink:
        """The one document that a question is about."""
        first, *others = inks = self.documents(field)
        if others:
            names = name_some([ink.part or ink.source for ink in inks])
            raise DwidError(f"one answer cannot cover {names}; send one file, and name its part")
        return first

    def _add(self, field: str, content: bytes, name: str) -> None:
        self._files[field].append(self._source(content, name))

    def _source(self, content: bytes, name: str) -> Source:
        return Source(content, name, None, self._options)  # without a path, it opens no file

    def _sources(self, field: str | None) -> Iterator[Source]:
        for name, sources in self._files.items():
            yield from sources if field in (None, name) else ()
        if self._json is None:
            return
        try:
            content = json.loads(self._json)
        except (ValueError, RecursionError) as error:
            raise DwidError(f"the JSON is malformed: {error}") from None
        members = content if isinstance(content, dict) else {}
        if misplaced := _QUERY_ONLY.intersection(members):
            raise DwidError(f"{min(misplaced)} goes in the query")
        if field is None:
            yield self._source(self._json, "the strokes")
        elif field in members:
            yield self._source(json.dumps(members[field]).encode(), field)


async def _receive(
    request: Request,
    part: Annotated[str | None, Query(description="One document of a file with several.")] = None,
    y_axis: Annotated[Literal["up", "down"] | None, Query(description="How y grows.")] = None,
    pressure_max: Annotated[float | None, Query(description="The device's highest.")] = None,
    columns: Annotated[str | None, Query(description="Of a text file without a header.")] = None,
) -> Submission:
    options = ReadOptions(y_axis, pressure_max, tuple(columns.split(",")) if columns else None)
    return await Submission(options, part).receive(request)


Submitted = Annotated[Submission, Depends(_receive)]


def described(*fields: str) -> dict[str, Any]:
    """What OpenAPI says of a body with these fields, or with ink alone."""

    def holding(names: tuple[str, ...], schema: dict[str, Any]) -> dict[str, Any]:
        properties = dict.fromkeys(names, schema)
        return {"schema": {"type": "object", "required": list(names), "properties": properties}}

    content = {
        "application/json": holding(fields or ("strokes",), _STROKES),
        "multipart/form-data": holding(fields or ("file",), _FILE),
    }
    raw = {} if fields else {"application/octet-stream": {"schema": _FILE}}
    return {"requestBody": {"required": True, "content": content | raw}}
