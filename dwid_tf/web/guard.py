"""Who may talk to the server. A refused request is neither read nor parsed."""

import re
import secrets
from collections.abc import Collection
from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dwid_tf.errors import DwidError

MAX_BODY_BYTES = 16 * 2**20
MAX_FOLDER_BYTES = 256 * 2**20

_FOLDER_PATHS = ("/api/audit", "/api/group")
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_ORIGIN = re.compile(r"(https?)://([a-z0-9.-]+|\[[0-9a-f:]+\])(:\d+)?/?")
_HEADERS = {
    # An audit's report is shown in a frame that runs no script, and it has a style of its own.
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-src blob:; "
    "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass
class Guard:
    """Middleware that keeps other sites, and people without the token, from the gallery.

    Attributes:
        hosts: the names that the server goes by, beside its own address and loopback's.
        origins: the other sites whose pages may call the API, as `checked_origin` gives them.
        public: the paths within the application that anyone may fetch. All others are guarded.
    """

    app: ASGIApp
    token: str | None = None
    hosts: Collection[str] = ()
    origins: Collection[str] = ()
    public: Collection[str] = ()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self.app)(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        # This stops DNS rebinding, in which another site points its own name at this address.
        if name not in (*_LOOPBACK, scope["server"][0], *map(str.lower, self.hosts)):
            return error_response(400, "this server does not go by that name; see --allowed_hosts")
        if scope["path"].removeprefix(scope.get("root_path", "")) in self.public:
            return None
        is_own = headers.get("origin", f"http://{host}") in (f"http://{host}", f"https://{host}")
        is_own &= headers.get("sec-fetch-site", "none") in ("none", "same-origin")
        if not is_own and headers.get("origin") not in self.origins:
            return error_response(
                403, "requests from other sites are refused; see --allowed_origins"
            )
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if self.token and not (
            scheme.lower() == "bearer"
            and secrets.compare_digest(given.encode(), self.token.encode())
        ):
            return error_response(401, "send the token as `Authorization: Bearer TOKEN`")
        if int(headers.get("content-length", 0)) > _body_limit(scope):
            return too_large(scope)
        return None


def _body_limit(scope: Scope) -> int:
    return MAX_FOLDER_BYTES if scope["path"].endswith(_FOLDER_PATHS) else MAX_BODY_BYTES


def too_large(scope: Scope) -> JSONResponse:
    """The refusal of a body that is past its route's limit."""
    return error_response(413, f"the body is past the limit of {_body_limit(scope) // 2**20} MB")


def checked_origin(typed: str) -> str:
    """An origin as browsers write it: in lower case, without a usual port or a final slash."""
    if not (match := _ORIGIN.fullmatch(typed.strip().lower())):
        raise DwidError(f"{typed!r} is not an origin such as https://app.example.org:8443")
    scheme, host, port = match.groups("")
    is_usual = (scheme, port) in (("http", ":80"), ("https", ":443"))
    return f"{scheme}://{host}{'' if is_usual else port}"


def error_response(status: int, detail: str) -> JSONResponse:
    """A refusal with its cause, which may quote bytes that are not text."""
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return JSONResponse({"detail": detail.encode(errors="replace").decode()}, status, headers)
