"""Serves this port over the protocol of spec/adapter.md: tickproof run -- python3 adapter.py"""

import struct
import sys
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar
from urllib.parse import unquote

import gorilla
import tickpack
import tickpack_csv
import tickpack_price
import ticktable.container
import tkz.archive
import xor_stream
from bits import RejectError

Result = TypeVar("Result")


@dataclass(frozen=True)
class Rows:
    """Converts between a payload and the values that a codec takes and gives."""

    unpack: Callable[[bytes], Any]
    pack: Callable[[Any], bytes]


def _column(code: str) -> Rows:
    return Rows(
        lambda payload: list(struct.unpack(f"<{len(payload) // 8}{code}", payload)),
        lambda values: struct.pack(f"<{len(values)}{code}", *values),
    )


def _tuples(codes: str) -> Rows:
    row = struct.Struct("<" + codes)
    return Rows(
        lambda payload: list(row.iter_unpack(payload)),
        lambda rows: b"".join(row.pack(*words) for words in rows),
    )


# A float stays an unsigned word, Q, since a trip through Python's float may change a NaN.
FLOATS = _column("Q")
INTEGERS = _column("q")
POINTS = _tuples("qQ")
QUOTES = _tuples("qQQ")
TEXT = Rows(bytes, bytes)


@dataclass(frozen=True)
class Format:
    rows: Rows
    encode: Callable[..., bytes]
    decode: Callable[..., Any]
    encode_keys: tuple[str, ...] = ()
    decode_keys: tuple[str, ...] = ()


FORMATS = {
    "gorilla": Format(POINTS, gorilla.encode_paper, gorilla.decode_paper, ("start",), ("count",)),
    "gorilla-tsz": Format(POINTS, gorilla.encode_tsz, gorilla.decode_tsz, ("start",)),
    "gorilla-prometheus": Format(POINTS, gorilla.encode_prometheus, gorilla.decode_prometheus),
    "gorilla-xor": Format(FLOATS, gorilla.encode_xor, gorilla.decode_xor),
    "tickpack-price": Format(FLOATS, tickpack_price.encode, tickpack_price.decode, ("block",)),
    "tickpack-time": Format(INTEGERS, tickpack.encode_time, tickpack.decode_time),
    "tickpack-size": Format(INTEGERS, tickpack.encode_size, tickpack.decode_size, ("block",)),
    "tickpack-csv": Format(TEXT, tickpack_csv.encode, tickpack_csv.decode, ("block",)),
    "tkz": Format(
        QUOTES, tkz.archive.encode, tkz.archive.decode, ("chunk", "table_bits", "symbol", "digits")
    ),
    "ticktable": Format(
        INTEGERS, ticktable.container.encode, ticktable.container.decode, ("columns", "unit", "block")
    ),
}

# How to read the keys that are not decimal numbers.
TEXT_KEYS: dict[str, Callable[[str], int | str]] = {"symbol": unquote, "columns": str, "unit": str}


def _timed(call: Callable[[], Result], params: dict[str, str]) -> tuple[Result, list[str]]:
    """Call a codec as often as the request says, and return its result and the reply's keys."""
    began = time.perf_counter_ns()
    result = call()
    if "repeat" not in params:
        return result, []
    for _ in range(int(params["repeat"]) - 1):
        call()
    return result, [f"ns={time.perf_counter_ns() - began}"]


def _arguments(params: dict[str, str], keys: tuple[str, ...]) -> dict[str, int | str]:
    return {key: TEXT_KEYS.get(key, int)(params[key]) for key in keys if key in params}


class XorUses:
    """Appending, reading in parts and reuse, which this port offers for gorilla-xor."""

    def __init__(self) -> None:
        self._appender = xor_stream.Appender()
        self._reader = xor_stream.Reader()

    def answer(self, op: str, payload: bytes, params: dict[str, str]) -> bytes | None:
        """Return the reply's payload, or None for a plain request."""
        if op == "append":
            appender = xor_stream.Appender()
            appender.resume(bytes.fromhex(params["stream"][1:]))
            appender.extend(FLOATS.unpack(payload))
            return appender.to_bytes()
        if op == "decode" and "reads" in params:
            reader = self._reader if params.get("reuse") == "1" else xor_stream.Reader()
            return FLOATS.pack(self._read_in_parts(reader, payload, params["reads"]))
        if op == "encode" and params.get("reuse") == "1":
            self._appender.reset()
            self._appender.extend(FLOATS.unpack(payload))
            return self._appender.to_bytes()
        if op == "decode" and params.get("reuse") == "1":
            self._reader.reset(payload)
            return FLOATS.pack(self._reader.read_rest())
        return None

    @staticmethod
    def _read_in_parts(reader: xor_stream.Reader, stream: bytes, script: str) -> list[int]:
        reader.reset(stream)
        values = []
        for call in script.split(","):
            if call[0] == "s":
                reader.skip(int(call[1:]))
            else:
                values += reader.read(int(call[1:]))
        return values


XOR_USES = XorUses()


def _answer(op: str, name: str, payload: bytes, params: dict[str, str]) -> tuple[str, bytes, list[str]]:
    """Return the status, the payload and the keys of the reply to one request."""
    if op == "hello":
        can = "gorilla-xor.can=append,reads,reuse"
        return "ok", b"", ["protocol=1", "name=python", "formats=" + ",".join(FORMATS), can]
    if name == "gorilla-xor" and (result := XOR_USES.answer(op, payload, params)) is not None:
        return "ok", result, []
    codec = FORMATS.get(name)
    if codec and op == "encode":
        call = partial(codec.encode, codec.rows.unpack(payload), **_arguments(params, codec.encode_keys))
        stream, keys = _timed(call, params)
        return "ok", stream, keys
    if codec and op == "decode":
        values, keys = _timed(partial(codec.decode, payload, **_arguments(params, codec.decode_keys)), params)
        return "ok", codec.rows.pack(values), keys
    return "unsupported", f"cannot {op} {name}".encode(), []


def main() -> None:
    for line in sys.stdin:
        seq, op, name, hex_payload, *pairs = line.split()
        params = dict(pair.split("=", 1) for pair in pairs)
        try:
            status, payload, keys = _answer(op, name, bytes.fromhex(hex_payload[1:]), params)
        except RejectError as error:
            status, payload, keys = "reject", str(error).encode(), []
        except Exception as error:  # A fault of the port, which must not pass for a rejection.
            place = traceback.extract_tb(error.__traceback__)[-1]
            status, payload, keys = "error", f"{place.filename}:{place.lineno}: {error!r}".encode(), []
        print("\n@tick", seq, status, "x" + payload.hex(), *keys, ".", flush=True)


if __name__ == "__main__":
    main()
