"""Reading and writing whole files, with faults that name the file."""

import codecs
import io
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, AnyStr, BinaryIO, TypeVar

import msgspec

from evodst.core.errors import InputError
from evodst.formats.limits import MAX_CORPUS_BYTES, MAX_TEXT_BYTES, past

T = TypeVar("T")

_PIECE = 2**16
TOO_DEEP = "nested too deeply"


@contextmanager
def naming(path: object) -> Iterator[None]:
    """Turn the system's errors about a file into ours."""
    try:
        yield
    except OSError as error:
        raise InputError(path, "", error.strerror or str(error)) from None
    except UnicodeDecodeError as error:
        cause = f"not UTF-8 text, as it holds the byte {error.object[error.start]:#04x}; save the file as UTF-8"
        raise InputError(path, "", cause) from None


def read_bytes(path: Path, limit: int) -> bytes:
    """A file that is too large is refused unread. A pipe has no size, so it is read only as far as the limit."""
    with naming(path), path.open("rb") as stream:
        size, pieces, total = os.fstat(stream.fileno()).st_size, list[bytes](), 0
        while max(size, total) <= limit:
            if not (piece := stream.read(max(size, _PIECE))):
                return b"".join(pieces)
            pieces.append(piece)
            total += len(piece)
    raise InputError(path, "", f"the file is {past(limit, 'bytes')}")


def read_text(path: Path) -> str:
    """With every kind of line end as `\\n`."""
    with naming(path):
        return io.TextIOWrapper(io.BytesIO(read_bytes(path, MAX_TEXT_BYTES)), "utf-8-sig").read()


def read_json(path: Path, decoder: msgspec.json.Decoder[T], limit: int = MAX_CORPUS_BYTES) -> T:
    return decode_json(read_bytes(path, limit), decoder, path)


def bounded_lines(stream: IO[AnyStr], path: Path, limit: int) -> Iterator[AnyStr]:
    """No more of a line is read than shows it to be too long."""
    number = 0
    while line := stream.readline(limit + 1):
        number += 1
        if len(line) > limit:
            raise InputError(path, f"line {number}", f"the line is {past(limit, 'bytes')}")
        yield line


def decode_json(data: bytes, decoder: msgspec.json.Decoder[T], file: object, line: int | None = None) -> T:
    """Decode a whole file's bytes, or those of one `line` of it."""
    try:
        return decoder.decode(data.removeprefix(codecs.BOM_UTF8))
    except msgspec.ValidationError as error:
        cause, _, where = str(error).partition(" - at ")
        places = (f"line {line}" if line else "", where.strip("`").lstrip("$."))
        raise InputError(file, ", ".join(filter(None, places)), cause) from None
    except RecursionError:
        raise InputError(file, f"line {line}" if line else "", TOO_DEEP) from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        offset = re.search(r"\(byte (\d+)\)", str(error))
        line = line or data.count(b"\n", 0, int(offset[1]) if offset else len(data)) + 1
        raise InputError(file, f"line {line}", f"not valid UTF-8 JSON: {error}") from None


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write a file atomically: on any error, what was at `path` stays as it was."""
    if path.exists() and not path.is_file():  # A device or a pipe must not be renamed over.
        with naming(path), path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}.part")
    try:
        with naming(path):
            with draft.open("xb") as stream:
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
