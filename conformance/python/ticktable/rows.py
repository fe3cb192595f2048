"""The paragraph "To and from an adapter": rows of words, turned into columns and back."""

from bits import MASK_64, RejectError, signed
from ticktable.schema import Cells, Column


def row_size(columns: list[Column]) -> int:
    """Return the words in a row: the cells, after a word of null bits if any column allows nulls."""
    return len(columns) + any(column.allows_nulls for column in columns)


def split(columns: list[Column], words: list[int]) -> list[Cells]:
    size = row_size(columns)
    if len(words) % size:
        raise RejectError(f"TABLE-REFUSE: {len(words)} words are not whole rows of {size}")
    first_cell = size - len(columns)
    null_words = [(row, word) for row, word in enumerate(words[::size]) if word] if first_cell else []
    allowed = sum(column.allows_nulls << index for index, column in enumerate(columns))
    if any(word & MASK_64 & ~allowed for _, word in null_words):
        raise RejectError("TABLE-REFUSE: a null is in a column that allows none or does not exist")
    block = []
    for index, column in enumerate(columns):
        values = words[first_cell + index :: size]
        null_rows = frozenset(row for row, word in null_words if word >> index & 1)
        if column.cells_of(values) != values:
            raise RejectError(f"TABLE-REFUSE: a cell of {column.name} is no {column.type}")
        if any(values[row] for row in null_rows):
            raise RejectError(f"TABLE-REFUSE: a null of {column.name} has a cell that is not 0")
        block.append(Cells(values, null_rows))
    return block


def join(columns: list[Column], block: list[Cells]) -> list[int]:
    size = row_size(columns)
    words = [0] * (size * len(block[0].values))
    for index, cells in enumerate(block):
        words[size - len(columns) + index :: size] = cells.values
        null_bit = signed(1 << index)
        for row in cells.null_rows:
            words[row * size] |= null_bit
    return words
