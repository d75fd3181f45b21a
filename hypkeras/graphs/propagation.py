"""A sparse matrix times a block of vectors, on every core and in one pass over memory."""

from functools import partial
from itertools import pairwise

import numpy as np
import scipy.sparse as sp

from hypkeras.basics.threads import kernel, run_all

_PRODUCTS_A_TASK = 1 << 21  # about a millisecond, beside which handing a task over costs little


def propagate(
    matrix: sp.csr_array,
    vectors: np.ndarray,
    neighbours: float = 1.0,
    own: float = 0.0,
    in_place_of: np.ndarray | None = None,
) -> np.ndarray:
    """`neighbours * matrix @ vectors + own * vectors`, in float32.

    A block `in_place_of` is subtracted as well, and then overwritten with the result.
    """
    vectors = np.ascontiguousarray(vectors, np.float32)
    result = np.zeros_like(vectors) if in_place_of is None else in_place_of
    rows_of = partial(
        _propagate_rows,
        matrix.indptr,
        matrix.indices,
        matrix.data.astype(np.float32, copy=False),
        vectors,
        np.float32(neighbours),
        np.float32(own),
        result,
    )
    entries_a_task = max(_PRODUCTS_A_TASK // vectors.shape[1], 1)
    cuts = matrix.indptr.searchsorted(np.arange(entries_a_task, matrix.nnz, entries_a_task))
    run_all(partial(rows_of, first, end) for first, end in pairwise([0, *cuts, len(vectors)]))
    return result


@kernel
def _propagate_rows(
    offsets: np.ndarray,
    columns: np.ndarray,
    weights: np.ndarray,
    vectors: np.ndarray,
    neighbours: np.float32,
    own: np.float32,
    result: np.ndarray,
    first: int,
    end: int,
) -> None:
    width = vectors.shape[1]
    for row in range(first, end):
        for axis in range(width):
            result[row, axis] = own * vectors[row, axis] - result[row, axis]
        entry, last = offsets[row], offsets[row + 1]
        # Four neighbours at a time: their fetches from memory overlap, and the sum is stored less.
        # Unsigned numbers spare each fetch the test for an index that counts from the end.
        while entry + 4 <= last:
            a, b = np.uint32(columns[entry]), np.uint32(columns[entry + 1])
            c, d = np.uint32(columns[entry + 2]), np.uint32(columns[entry + 3])
            of_a, of_b = neighbours * weights[entry], neighbours * weights[entry + 1]
            of_c, of_d = neighbours * weights[entry + 2], neighbours * weights[entry + 3]
            for axis in range(width):
                of_two = of_a * vectors[a, axis] + of_b * vectors[b, axis]
                result[row, axis] += of_two + of_c * vectors[c, axis] + of_d * vectors[d, axis]
            entry += 4
        for remaining in range(entry, last):
            a, of_a = np.uint32(columns[remaining]), neighbours * weights[remaining]
            for axis in range(width):
                result[row, axis] += of_a * vectors[a, axis]
