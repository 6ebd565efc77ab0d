"""Small files of the binary formats, built from their descriptions."""

import io
import struct
import zipfile

import pytest


@pytest.fixture(scope="session")
def pot():
    def build(characters):
        records = []
        for strokes in characters:
            pairs = [pair for stroke in strokes for pair in [*stroke, (-1, 0)]] + [(-1, -1)]
            header = struct.pack("<H4sH", 8 + 4 * len(pairs), b"\xf3\xb6", len(strokes))
            records.append(header + b"".join(struct.pack("<2h", *pair) for pair in pairs))
        return b"".join(records)

    return build


@pytest.fixture(scope="session")
def wptt():
    def build(strokes):
        header = struct.pack("<I8s5s20sH20s", 59, b"WPTT", b"test", b"GB", 2, b"short")
        body = b"".join(struct.pack(f"<{1 + 2 * len(s)}H", len(s), *sum(s, ())) for s in strokes)
        return header + struct.pack("<3I", 0, 1, len(strokes)) + body + b"\0\0"

    return build


@pytest.fixture(scope="session")
def archive():
    def build(members, compression=zipfile.ZIP_DEFLATED):
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w", compression) as file:
            for name, content in members.items():
                file.writestr(zipfile.ZipInfo(name), content, compression)
        return data.getvalue()

    return build
