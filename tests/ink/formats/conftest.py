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


@pytest.fixture(scope="session")
def pdf():
    def build(*contents, page="", objects=()):
        """A page for each content. `objects` are numbered from 3; a pair is a stream."""
        first = 3 + len(objects)
        kids = " ".join(f"{first + 2 * n} 0 R" for n in range(len(contents)))
        bodies = ["<</Type/Catalog/Pages 2 0 R>>"]
        bodies += [f"<</Type/Pages/Count {len(contents)}/Kids[{kids}]>>", *objects]
        for content in contents:
            frame = f"/Type/Page/Parent 2 0 R/MediaBox[0 0 720 720]/Contents {len(bodies) + 2} 0 R"
            bodies += [f"<<{frame}{page}>>", ("", content)]
        data, table = "%PDF-1.7\n", "0000000000 65535 f \n"
        for number, body in enumerate(bodies, 1):
            if isinstance(body, tuple):
                body = f"<<{body[0]}/Length {len(body[1])}>>\nstream\n{body[1]}\nendstream"
            table += f"{len(data):010} 00000 n \n"
            data += f"{number} 0 obj\n{body}\nendobj\n"
        size = len(bodies) + 1
        trailer = f"trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{len(data)}\n%%EOF\n"
        return f"{data}xref\n0 {size}\n{table}{trailer}".encode("latin-1")

    return build


@pytest.fixture(scope="session")
def rm5():
    def build(strokes, version=5):
        """Each stroke is its tool and its (x, y, pressure) points. All are 20 wide."""
        data = f"reMarkable .lines file, version={version}".ljust(43).encode()
        data += struct.pack("<2I", 1, len(strokes))
        for tool, points in strokes:
            data += struct.pack("<I16xI" if version == 5 else "<I12xI", tool, len(points))
            data += b"".join(struct.pack("<6f", x, y, 0, 0, 20, p) for x, y, p in points)
        return data

    return build


class Scene:
    """The blocks of a reMarkable page of version 6. Ids are the counts of device 0, under 128."""

    START = b"reMarkable .lines file, version=6".ljust(43)

    def field(self, number, value):
        """An integer is an id, a list is nested fields, and bytes have a fixed size."""
        if isinstance(value, int):
            kind, body = 15, bytes([0, value])
        elif isinstance(value, list):
            kind, body = 12, struct.pack("<I", len(b"".join(value))) + b"".join(value)
        else:
            kind, body = len(value), value
        return bytes([number * 16 + kind] + [1] * (number > 7)) + body

    def fields(self, *values, first=1):
        return [self.field(n, value) for n, value in enumerate(values, first) if value is not None]

    def block(self, kind, *values):
        body = b"".join(self.fields(*values))
        return struct.pack("<I4B", len(body), 0, 1, 2, kind) + body

    def line(self, parent, item, left, points, tool=15):
        """Without points it is deleted."""
        packed = [struct.pack("<2f5xB", *point) for point in points]
        value = [b"\3", *self.fields(struct.pack("<I", tool), bytes(4), bytes(8), bytes(4), packed)]
        return self.block(5, parent, item, left, 0, bytes(4), value if points else None)

    def group(self, parent, node, left=0, visible=True, anchor=None, x=0):
        values = [node, None, self.fields(0, bytes([visible]))]
        if anchor:
            values += [None] * 3 + [self.fields(0, anchor), None, None]
            values += [self.fields(0, struct.pack("<f", x))]
        link = self.block(4, parent, node + 1, left, 0, bytes(4), [b"\2", self.field(2, node)])
        return self.block(2, *values) + link

    def text(self, first, typed, y):
        string = [bytes([len(typed), 1]), typed.encode()]
        run = self.field(0, self.fields(first, 0, 0, bytes(4), string, first=2))
        content = self.fields(self.fields([b"\1", run]), self.fields([b"\0"]))
        return self.block(7, 0, content, [struct.pack("<2d", 0, y)])


@pytest.fixture(scope="session")
def rm6():
    return Scene()
