"""Data URLs (RFC 2397), which is how web signature pads hand over their SVG."""

import base64
import binascii
import re
from urllib.parse import unquote_to_bytes

from dwid_tf.errors import InkError

# jSignature leaves out the scheme, and a value copied from JSON or a console keeps its quotes.
_HEADER = re.compile(
    rb"""(?:\xef\xbb\xbf)?\s*["']?(?:data:|(?=image/))([\w/+.;= -]{0,200}),""", re.I
)
_TRAILING = b"\"' \t\r\n"


def matches(data: bytes) -> bool:
    """Whether the file is one data URL."""
    header = _HEADER.match(data[:4096])
    return bool(header and b"/" in header[1] and header[1].lower().startswith((b"image", b"appl")))


def content(data: bytes) -> bytes:
    """The file that the URL holds."""
    header, _, payload = data.partition(b",")
    payload = unquote_to_bytes(payload.rstrip(_TRAILING))
    if not header.lower().endswith(b";base64"):
        return payload
    try:
        # A form that is posted without escaping turns each plus into a space.
        return base64.b64decode(payload.replace(b" ", b"+") + b"==")
    except binascii.Error:
        raise InkError("is a data URL whose base64 is cut short or damaged") from None
