"""The columns of a table: their names, their types, and the cells that each type holds."""

import re
from dataclasses import dataclass

from bits import RejectError
from ticktable.fields import wrapped

TYPES = ("time", "f64", "f32", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64")
MAX_COLUMNS = 64
NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,63}")


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    allows_nulls: bool

    @property
    def bits(self) -> int:
        return 64 if self.type == "time" else int(self.type[1:])

    @property
    def is_float(self) -> bool:
        return self.type[0] == "f"

    def cells_of(self, words: list[int]) -> list[int]:
        """Keep the type's bits of each word, and extend them (TABLE-NARROW)."""
        if self.bits == 64 or self.type[0] == "i":
            return wrapped(words, self.bits)
        mask = (1 << self.bits) - 1
        return [word & mask for word in words]


@dataclass(frozen=True)
class Cells:
    """One column of one block: a cell for each row, and which rows are null."""

    values: list[int]
    null_rows: frozenset[int]

    def present(self) -> list[int]:
        """Return the cells that are not null."""
        if not self.null_rows:
            return self.values
        return [cell for row, cell in enumerate(self.values) if row not in self.null_rows]


def parse_columns(text: str) -> list[Column]:
    """Read a list such as at:time,size:u32?."""
    columns = []
    for item in text.split(","):
        name, _, type_name = item.partition(":")
        if type_name.removesuffix("?") not in TYPES:
            raise RejectError(f"TABLE-PARAMETER-RANGE: {item!r} is not NAME:TYPE")
        columns.append(Column(name, type_name.removesuffix("?"), type_name.endswith("?")))
    check_columns(columns)
    return columns


def check_columns(columns: list[Column]) -> None:
    if not 1 <= len(columns) <= MAX_COLUMNS:
        raise RejectError(f"TABLE-COLUMNS-RANGE: the table has {len(columns)} columns")
    taken = set()
    for column in columns:
        if not NAME.fullmatch(column.name) or column.name.lower() in taken:
            raise RejectError(f"TABLE-NAME-INVALID: {column.name!r} is not allowed, or is there twice")
        taken.add(column.name.lower())
