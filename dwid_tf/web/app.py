"""The application: the API's routes and the page's files, behind the checks of `Guard`."""

import re
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from functools import partial
from importlib.metadata import version
from pathlib import Path

import anyio.to_thread
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse, JSONResponse

from dwid_tf.errors import DwidError, EmptyGalleryError, NotEnrolledError, StorageError
from dwid_tf.recognition.gallery import Gallery
from dwid_tf.web.guard import Guard, checked_origin, error_response, too_large
from dwid_tf.web.reference import describe_fields
from dwid_tf.web.routes import ANSWERS, ROUTERS

_STATIC = Path(__file__).with_name("static")
# The system's own table may be wrong: some Windows registries call .js plain text.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_FILES = {"/": _STATIC / "index.html", "/docs": _STATIC / "docs.html"} | {
    f"/static/{file.name}": file for file in _STATIC.iterdir() if file.suffix in _MEDIA_TYPES
}
_OPENAPI = "/openapi.json"
_STATUSES = {NotEnrolledError: 404, EmptyGalleryError: 409, StorageError: 503}
_UNPROCESSABLE = 422
_THREADS = 4  # more would only contend for the interpreter, each with a parsed body in memory


def create_app(
    gallery: Gallery,
    token: str | None = None,
    hosts: Collection[str] = (),
    origins: Collection[str] = (),
) -> FastAPI:
    """Build the HTTP API and the writing pad for a gallery.

    Bad requests raise nothing here: each gets one of the statuses that `docs/http.md` lists.

    Args:
        gallery: the gallery to serve. Its file need not exist yet.
        token: the secret that requests to the API must send as `Authorization: Bearer TOKEN`.
            Without one, anyone who can connect may read and erase the gallery.
        hosts: the names that the Host header may hold, beside the server's own address and
            the loopback names.
        origins: other sites whose pages may call the API, such as "https://app.example.org".

    Returns:
        An ASGI application, to run with a server such as Uvicorn or to mount in another one.

    Raises:
        DwidError: if one of `origins` is not an origin.
    """
    origins = list(map(checked_origin, origins))
    app = FastAPI(
        title="dwid_tf",
        summary="Writer identification from pen trajectories",
        version=version("dwid_tf"),
        # The stock pages would run scripts from another site beside the gallery.
        docs_url=None,
        redoc_url=None,
        openapi_url=_OPENAPI,
        lifespan=_lifespan,
        exception_handlers={
            DwidError: _refuse,
            RequestValidationError: _refuse_options,
            413: _refuse_size,
        },
    )
    app.state.gallery = gallery
    for router in ROUTERS:
        app.include_router(router)
    for path, file in _FILES.items():
        app.add_route(path, partial(_send_file, file), include_in_schema=False)
    describe_fields(app.openapi(), ANSWERS)
    app.add_middleware(Guard, token=token, hosts=hosts, origins=origins, public={*_FILES, _OPENAPI})
    if origins:
        # It goes outside the guard: a preflight has no token, and refusals must be readable too.
        app.add_middleware(
            CORSMiddleware,
            allow_origins=origins,
            allow_methods=["GET", "POST", "DELETE"],
            allow_headers=["Authorization"],
            allow_private_network=True,
        )
    return app


async def _send_file(file: Path, request: Request) -> FileResponse:
    return FileResponse(file, media_type=_MEDIA_TYPES[file.suffix])


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    anyio.to_thread.current_default_thread_limiter().total_tokens = _THREADS
    yield


async def _refuse(request: Request, error: DwidError) -> JSONResponse:
    # Where the gallery lies is no business of a client's.
    path = re.escape(str(request.app.state.gallery.path))
    detail = re.sub(rf"(?<!\S){path}(?![^\s;:])", "the gallery", str(error))
    return error_response(_STATUSES.get(type(error), _UNPROCESSABLE), detail)


async def _refuse_options(request: Request, error: RequestValidationError) -> JSONResponse:
    causes = (f"{' '.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
    return error_response(_UNPROCESSABLE, "; ".join(causes))


async def _refuse_size(request: Request, error: Exception) -> JSONResponse:
    """For a body of no declared length. The guard refuses the others before they are read."""
    return too_large(request.scope)
