"""A sparse matrix plus its transpose, in no more memory than the sum takes."""

import numpy as np
import scipy.sparse as sp

from hypkeras.basics.keras_workarounds import shareable
from hypkeras.basics.threads import kernel


def plus_transpose(matrix: sp.csr_array) -> sp.csr_array:
    """Its arrays are `shareable`. SciPy would hold the transpose and room for two sums at once."""
    matrix.sum_duplicates()
    given = matrix.indptr, matrix.indices, matrix.data
    lengths = np.zeros(matrix.shape[0], np.int64)
    _merge(*given, lengths, np.empty(0, np.int32), np.empty(0, np.float32))
    offsets = np.concatenate([[0], np.cumsum(lengths)])
    columns, values = shareable(offsets[-1], np.int32), shareable(offsets[-1], np.float32)
    _merge(*given, offsets[:-1].copy(), columns, values)
    if offsets[-1] <= np.iinfo(np.int32).max:  # or SciPy would widen the columns to match
        offsets = offsets.astype(np.int32)
    return sp.csr_array((values, columns, offsets), shape=matrix.shape)


@kernel
def _merge(
    offsets: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    ends: np.ndarray,
    new_columns: np.ndarray,
    new_values: np.ndarray,
) -> None:
    """Append each row of the sum at its place in `ends`. Without room to write, only count.

    Rows are read in order, so a row receives its transposed entries in order too, and its own
    are slipped in between them.
    """
    waiting = offsets[:-1].copy()

    def append(row: int, column: int, value: float) -> None:
        if len(new_columns):
            new_columns[ends[row]], new_values[ends[row]] = column, value
        ends[row] += 1

    def append_own_before(row: int, column: int) -> None:
        while waiting[row] < offsets[row + 1] and columns[waiting[row]] < column:
            append(row, columns[waiting[row]], values[waiting[row]])
            waiting[row] += 1

    for source in range(len(ends)):
        for entry in range(offsets[source], offsets[source + 1]):
            row, value = columns[entry], values[entry]
            append_own_before(row, source)
            if waiting[row] < offsets[row + 1] and columns[waiting[row]] == source:
                value += values[waiting[row]]
                waiting[row] += 1
            append(row, source, value)
    for row in range(len(ends)):
        append_own_before(row, len(ends))
