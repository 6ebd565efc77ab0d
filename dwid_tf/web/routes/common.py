"""What the routes share: their parameters, and the way that they describe themselves."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request
from fastapi.security import HTTPBearer

from dwid_tf.recognition.gallery import Gallery
from dwid_tf.scoring.decisions import RATES
from dwid_tf.web.guard import MAX_BODY_BYTES
from dwid_tf.web.parameters import check_parameters

_STATUSES = {
    401: "The server has a token, and the request does not hold it.",
    404: "There is no such writer or sample.",
    409: "Nobody is enrolled yet.",
    413: "The body is past the limit.",
    422: "The ink or a parameter is bad.",
    503: "The gallery's file cannot be read or written.",
}


@dataclass(frozen=True)
class Refusal:
    """Why a request was refused, in words for the user."""

    detail: str


@dataclass(frozen=True, kw_only=True)
class Noted:
    """An answer with notes on any guess that was made in reading the ink.

    Attributes:
        notes: what the reader had to guess or leave out, each after the name of its file.
    """

    notes: tuple[str, ...]


async def _gallery(request: Request) -> Gallery:
    return request.app.state.gallery


Served = Annotated[Gallery, Depends(_gallery)]
Writer = Annotated[str, Query(description="The writer's name.")]
Rate = Annotated[
    float, Query(ge=RATES[0], le=RATES[1], description="The most that others may be accepted.")
]


def new_router(subject: str, max_body_bytes: int = MAX_BODY_BYTES) -> APIRouter:
    """Routes under `/api`, which refuse any parameter that they do not take."""
    token = HTTPBearer(auto_error=False)  # The guard checks it; this only tells OpenAPI of it.
    return APIRouter(
        prefix="/api",
        tags=[subject],
        dependencies=[Depends(token), Depends(check_parameters)],
        responses=_responses(401, 422, 503),
        max_body_size=max_body_bytes,
    )


def documented(example: str, *statuses: int, body: dict[str, Any] | None = None) -> dict[str, Any]:
    """The arguments that describe a route.

    Args:
        example: curl's arguments for one request, with `$API` for the API's address.
        statuses: its refusals, beside those that any route may give.
        body: the description of its body, if it takes one.
    """
    sample = {"lang": "Shell", "source": f'curl -H "Authorization: Bearer $DWID_TOKEN" {example}'}
    return {
        "responses": _responses(*statuses, *([413] if body else [])),
        "openapi_extra": {"x-codeSamples": [sample]} | (body or {}),
    }


def _responses(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Refusal, "description": _STATUSES[status]} for status in statuses}
