"""The format tickpack-csv."""

import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Generic, NamedTuple, TypeVar

from bits import INT64_MAX, MAX_ROWS, RejectError

MAGIC = b"tickpack-csv "
VERSION = 1
DEFAULT_BLOCK = 1 << 23
MAX_BLOCK = 1 << 25
MAX_WIDTH = 32
MAX_RECORD_WIDTH = 128
DICTIONARY_NAMES = (b"symbol", b"esc", b"send", b"recv", b"price", b"size")
KEPT = b"K"
LINE_ENDS = {b"C": b"\r\n", b"L": b"\n", b"N": b""}  # A line takes the first that it ends in.

_LINE = re.compile(rb"[^\n]*\n|[^\n]+")  # bytes.splitlines would split at a lone CR too.
_NUMBER = re.compile(rb"0|[1-9][0-9]{0,18}")

Entry = TypeVar("Entry", bytes, int)


class Record(NamedTuple):
    symbol: bytes
    esc: bytes
    send: int
    recv: int
    price: bytes
    size: bytes


def _parse_number(digits: bytes) -> int | None:
    # int() alone would also take signs, spaces and underscores.
    return int(digits) if _NUMBER.fullmatch(digits) and int(digits) <= INT64_MAX else None


def encode(text: bytes, block: int = DEFAULT_BLOCK) -> bytes:
    if not 1 <= block <= MAX_BLOCK:
        raise RejectError(f"CSV-BLOCK-SIZE-REFUSE: the block size is {block}")
    parts = [b"%s%d %d\n" % (MAGIC, VERSION, block)]
    crc = zlib.crc32(parts[0])
    for body in [*map(_encode_block, _cut_blocks(text, block)), b"end\n"]:
        crc = zlib.crc32(body + b"=", crc)
        checksum = b"%08x\n" % crc
        crc = zlib.crc32(checksum, crc)
        parts += [body, b"=", checksum]
    return b"".join(parts)


def _cut_blocks(text: bytes, block: int) -> Iterator[bytes]:
    start = 0
    while start < len(text):
        end = start + block
        if end < len(text):
            end = text.rfind(b"\n", start, end) + 1 or end
        yield text[start:end]
        start = end


def _parse_line(line: bytes) -> tuple[bytes, Record | None]:
    """Return the tag of the line's run and, unless it is kept, its fields with whole times."""
    tag = next(tag for tag, line_end in LINE_ENDS.items() if line.endswith(line_end))
    fields = line.removesuffix(LINE_ENDS[tag]).split(b",")
    if len(fields) == 8:
        send, recv = _parse_number(fields[4]), _parse_number(fields[5])
        if send is not None and recv is not None:
            return tag, Record(fields[0], b",".join(fields[1:4]), send, recv, fields[6], fields[7])
    return KEPT, None


def _encode_block(text: bytes) -> bytes:
    lines: list[bytes] = _LINE.findall(text)
    parsed = [_parse_line(line) for line in lines]
    records = [record for _, record in parsed if record]
    base_time = records[0].send if records else 0
    times_before = [base_time, *(record.send for record in records)]
    records = [
        record._replace(send=record.send - before, recv=record.recv - record.send)
        for record, before in zip(records, times_before, strict=False)
    ]

    parts = [b"block %d %d %d\n" % (len(text), len(records), base_time)]
    packed = [0] * len(records)
    record_width = 0
    for column, name in enumerate(DICTIONARY_NAMES):
        entries = sorted({record[column] for record in records})
        width = len(entries).bit_length()
        parts.append(b"%s %d %d\n" % (name, len(entries), width))
        parts += [b"%d\n" % entry if isinstance(entry, int) else entry + b"\n" for entry in entries]
        index = {entry: position for position, entry in enumerate(entries)}
        packed = [bits << width | index[record[column]] for bits, record in zip(packed, records, strict=True)]
        record_width += width

    padding = -record_width % 8
    record_bytes = ((bits << padding).to_bytes((record_width + padding) // 8) for bits in packed)
    tagged = [
        (tag, line if tag == KEPT else next(record_bytes))
        for line, (tag, _) in zip(lines, parsed, strict=True)
    ]
    for tag, run in groupby(tagged, key=lambda item: item[0]):
        items = [item for _, item in run]
        body = b"".join(items)
        parts += [b"%s%d\n" % (tag, len(body) if tag == KEPT else len(items)), body]
    return b"".join(parts)


class _Reader:
    """Hands out the parts of a stream, and keeps the CRC of all that it has passed."""

    def __init__(self, stream: bytes) -> None:
        self._stream = stream
        self._position = 0
        self._crc = 0

    def at_end(self) -> bool:
        return self._position == len(self._stream)

    def read(self, length: int) -> bytes:
        part = self._stream[self._position : self._position + length]
        if len(part) < length:
            raise RejectError("CSV-CUT: the stream ends too soon")
        self._position += length
        self._crc = zlib.crc32(part, self._crc)
        return part

    def take(self, literal: bytes) -> bool:
        """Pass over these bytes if they come next, and say whether they did."""
        found = self._stream.startswith(literal, self._position)
        if found:
            self.read(len(literal))
        return found

    def expect(self, literal: bytes, rule: str) -> None:
        if self.read(len(literal)) != literal:
            raise RejectError(f"{rule}: expected {literal!r}")

    def read_until(self, separator: bytes) -> bytes:
        end = self._stream.find(separator, self._position)
        if end < 0:
            raise RejectError("CSV-CUT: the stream ends inside a field")
        return self.read(end + 1 - self._position)[:-1]

    def read_number(self, separator: bytes) -> int:
        number = _parse_number(self.read_until(separator))
        if number is None:
            raise RejectError("CSV-NUMBER-FORM, CSV-NUMBER-RANGE: expected a number from 0 to 2^63 - 1")
        return number

    def read_text(self) -> bytes:
        return self.read_until(b"\n")

    def read_delta(self) -> int:
        negative = self.take(b"-")
        number = self.read_number(b"\n")
        if negative and number == 0:
            raise RejectError("CSV-NUMBER-FORM: a delta is -0")
        return -number if negative else number

    def expect_checksum(self) -> None:
        self.expect(b"%08x\n" % self._crc, "CSV-CHECKSUM-MISMATCH")


@dataclass
class _Dictionary(Generic[Entry]):
    width: int
    entries: list[Entry]

    def pop_entry(self, bits: int) -> tuple[Entry, int]:
        """Look up the index in a record's lowest bits, and return the bits above it too."""
        rest, index = divmod(bits, 1 << self.width)
        if index >= len(self.entries):
            raise RejectError(f"CSV-INDEX-RANGE: index {index} of {len(self.entries)} entries")
        return self.entries[index], rest


def _read_dictionary(
    source: _Reader, name: bytes, record_count: int, read_entry: Callable[[], Entry]
) -> _Dictionary[Entry]:
    source.expect(name + b" ", "CSV-KEYWORD")
    count, width = source.read_number(b" "), source.read_number(b"\n")
    if count > record_count:
        raise RejectError(f"CSV-COUNT-RANGE: {count} entries for {record_count} records")
    if width > MAX_WIDTH:
        raise RejectError(f"CSV-WIDTH-RANGE: a width of {width}")
    return _Dictionary(width, [read_entry() for _ in range(count)])


class _RecordReader:
    """Reads a block's dictionaries, and then turns its records into lines."""

    def __init__(self, source: _Reader, text_length: int, record_count: int, base_time: int) -> None:
        self._source = source
        self._send_time = base_time
        self._symbol = _read_dictionary(source, b"symbol", record_count, source.read_text)
        self._esc = _read_dictionary(source, b"esc", record_count, source.read_text)
        self._send = _read_dictionary(source, b"send", record_count, source.read_delta)
        self._recv = _read_dictionary(source, b"recv", record_count, source.read_delta)
        self._price = _read_dictionary(source, b"price", record_count, source.read_text)
        self._size = _read_dictionary(source, b"size", record_count, source.read_text)
        texts = (self._symbol, self._esc, self._price, self._size)
        self._width = sum(text.width for text in texts) + self._send.width + self._recv.width
        if self._width > MAX_RECORD_WIDTH:
            raise RejectError(f"CSV-WIDTH-SUM: a record has {self._width} bits")
        if sum(len(entry) + 1 for text in texts for entry in text.entries) > text_length:
            raise RejectError("CSV-ENTRIES-SIZE: the entries are longer than the text")

    def read_line(self) -> bytes:
        """Return the next record's line, without its line end."""
        padding = -self._width % 8
        bits = int.from_bytes(self._source.read((self._width + padding) // 8)) >> padding
        size, bits = self._size.pop_entry(bits)
        price, bits = self._price.pop_entry(bits)
        recv, bits = self._recv.pop_entry(bits)
        send, bits = self._send.pop_entry(bits)
        esc, bits = self._esc.pop_entry(bits)
        symbol, _ = self._symbol.pop_entry(bits)
        self._send_time += send
        recv_time = self._send_time + recv
        if not (0 <= self._send_time <= INT64_MAX and 0 <= recv_time <= INT64_MAX):
            raise RejectError("CSV-TIME-RANGE: a time is outside 0 to 2^63 - 1")
        return b"%s,%s,%d,%d,%s,%s" % (symbol, esc, self._send_time, recv_time, price, size)


def decode(stream: bytes) -> bytes:
    source = _Reader(stream)
    source.expect(MAGIC, "CSV-MAGIC")
    if source.read_number(b" ") != VERSION:
        raise RejectError("CSV-VERSION: the version is not 1")
    block = source.read_number(b"\n")
    if not 1 <= block <= MAX_BLOCK:
        raise RejectError(f"CSV-BLOCK-SIZE-RANGE: the block size is {block}")
    text = bytearray()
    while source.take(b"block "):
        text_length = source.read_number(b" ")
        if not 1 <= text_length <= block:
            raise RejectError(f"CSV-LENGTH-RANGE: {text_length} bytes in a block of {block}")
        if len(text) + text_length > MAX_ROWS:
            raise RejectError(f"CSV-LIMIT: the text is longer than {MAX_ROWS} bytes")
        text += _decode_block(source, text_length)
        source.expect_checksum()
    source.expect(b"end\n=", "CSV-KEYWORD")
    source.expect_checksum()
    if not source.at_end():
        raise RejectError("CSV-TRAILING: bytes follow the last checksum")
    return bytes(text)


def _decode_block(source: _Reader, text_length: int) -> bytearray:
    """Read from a block's record count up to the = of its checksum."""
    records_left, base_time = source.read_number(b" "), source.read_number(b"\n")
    if records_left * 8 > text_length:
        raise RejectError(f"CSV-RECORDS-RANGE: {records_left} records in {text_length} bytes")
    records = _RecordReader(source, text_length, records_left, base_time)
    text = bytearray()
    while (tag := source.read(1)) != b"=":
        if tag != KEPT and tag not in LINE_ENDS:
            raise RejectError(f"CSV-RUN-TAG: a run has the tag {tag!r}")
        count = source.read_number(b"\n")
        if count == 0:
            raise RejectError("CSV-RUN-EMPTY: a run has the count 0")
        if tag == KEPT:
            text += source.read(count)
            continue
        records_left -= count
        if records_left < 0:
            raise RejectError("CSV-RECORDS-MISMATCH: the runs hold too many records")
        for _ in range(count):
            text += records.read_line() + LINE_ENDS[tag]
            if len(text) > text_length:
                raise RejectError("CSV-LENGTH-MISMATCH: the runs give too many bytes")
    if records_left:
        raise RejectError("CSV-RECORDS-MISMATCH: the runs hold too few records")
    if len(text) != text_length:
        raise RejectError(f"CSV-LENGTH-MISMATCH: the runs give {len(text)} bytes, not {text_length}")
    return text
