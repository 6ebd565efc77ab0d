"""Serve a writing pad and an HTTP API for a gallery.

dwid serve --gallery=people.db
DWID_TOKEN=... dwid serve --gallery=people.db --host=0.0.0.0 --tls_certificate=cert.pem
"""

import ipaddress
import logging
import os
import re
import socket
from dataclasses import dataclass
from pathlib import Path

from dwid_tf.cli import options
from dwid_tf.cli.flags import CommandFlags
from dwid_tf.cli.terminal import say
from dwid_tf.errors import DwidError
from dwid_tf.recognition.gallery import Gallery
from dwid_tf.support.settings import setting

_log = logging.getLogger(__name__)
_TOKEN = re.compile(r"[!-~]{16,}")


@dataclass(frozen=True)
class Flags(CommandFlags):
    gallery: Path = options.gallery()
    model: str | None = options.model()
    port: int = setting(8000, "The port; 0 takes a free one.", within=(0, 65535))
    host: str = setting("127.0.0.1", "The address. Any but loopback needs a token in DWID_TOKEN.")
    allowed_hosts: tuple[str, ...] = setting(
        (), "Other names that clients or a proxy call the server by. These need a token too."
    )
    allowed_origins: tuple[str, ...] = setting(
        (), "Other sites whose pages may call the API, such as https://app.example.org."
    )
    tls_certificate: Path | None = setting(None, "Serve HTTPS with this PEM certificate.")
    tls_key: Path | None = setting(None, "Its key, unless that is in the same file.")


def run(flags: Flags) -> None:
    if not flags.tls_certificate:
        flags.refuse("tls_key", to="plain HTTP; add --tls_certificate")
    try:
        import uvicorn

        from dwid_tf.web.app import create_app
    except ImportError as error:
        raise DwidError(
            f"{error}; install dwid_tf with its extra: pip install '.[serve]'"
        ) from None

    family, *_, address = socket.getaddrinfo(flags.host, flags.port, type=socket.SOCK_STREAM)[0]
    is_private = ipaddress.ip_address(address[0]).is_loopback
    token = _token(needed=not is_private or bool(flags.allowed_hosts))
    gallery = Gallery(flags.gallery, flags.model)
    gallery.recognizer.references  # noqa: B018  A model that cannot serve must fail now.
    gallery.recognizer.embed([])  # loads the network before the first request
    app = create_app(gallery, token, (flags.host, *flags.allowed_hosts), flags.allowed_origins)
    tls = {"ssl_certfile": flags.tls_certificate, "ssl_keyfile": flags.tls_key}
    # No access log, since queries hold people's names.
    config = uvicorn.Config(app, log_level="warning", access_log=False, **tls)  # type: ignore[arg-type]
    config.load()
    if not (is_private or flags.tls_certificate):
        _log.warning("without --tls_certificate, the token and the ink cross the network in clear")

    with socket.create_server(address, family=family) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        host = f"[{flags.host}]" if ":" in flags.host else flags.host
        url = f"http{'s' * bool(flags.tls_certificate)}://{host}:{listener.getsockname()[1]}"
        say(f"{flags.gallery}: write at {url}/ and see the API at {url}/docs", flush=True)
        uvicorn.Server(config).run([listener])


def _token(needed: bool) -> str | None:
    """From the environment, since other users can read a command line."""
    token = os.environ.get("DWID_TOKEN")
    if (needed or token is not None) and not _TOKEN.fullmatch(token or ""):
        raise DwidError(
            "set DWID_TOKEN to 16 characters or more, without spaces: "
            "export DWID_TOKEN=$(openssl rand -hex 16)"
        )
    return token
