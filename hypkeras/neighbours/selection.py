"""The smallest few entries of each row of a matrix."""

import numpy as np

from hypkeras.basics.threads import kernel


def smallest(matrix: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns and values of each row's `k` smallest entries, in no particular order."""
    lanes = 64 * (k // 32 + 2)  # over twice `k`, in whole vector registers
    columns = None
    if matrix.shape[1] >= 4 * lanes:
        # Of a row folded into lanes, the k-th smallest minimum bounds `k` entries and few more.
        folded = matrix[:, : matrix.shape[1] // lanes * lanes].reshape(len(matrix), -1, lanes)
        limits = np.partition(folded.min(axis=1), k - 1)[:, k - 1].copy()
        found = np.zeros((len(matrix), lanes), np.int32)
        values = np.full((len(matrix), lanes), np.inf, matrix.dtype)
        if _shortlist(matrix, limits, found, values):
            columns, matrix = found, values
    best = np.argpartition(matrix, k - 1)[:, :k]
    chosen = best if columns is None else np.take_along_axis(columns, best, 1)
    return chosen, np.take_along_axis(matrix, best, 1)


@kernel(fastmath=False)
def _shortlist(
    matrix: np.ndarray, limits: np.ndarray, columns: np.ndarray, values: np.ndarray
) -> bool:
    """Copy the entries within each row's limit, unless ties make them too many to fit."""
    passed = np.zeros((matrix.shape[1] + 7) // 8 * 8, np.uint8)
    eights = passed.view(np.uint64)
    busy = np.empty(len(eights) + 1, np.uint32)
    kept = np.empty(len(passed) + 1, np.uint32)
    for row in range(len(matrix)):
        entries = matrix[row]
        limit = limits[row]
        groups = count = np.uint64(0)
        for column in range(len(entries)):
            passed[column] = entries[column] <= limit
        # Both lists grow without a branch, which the processor could not predict.
        for group in range(len(eights)):
            busy[groups] = group
            groups += np.uint64(eights[group] != 0)
        for group in busy[:groups]:
            for offset in range(8):
                kept[count] = 8 * group + offset
                count += passed[np.uint64(8 * group + offset)]
        if count > columns.shape[1]:
            return False
        for at in range(count):
            columns[row, at], values[row, at] = kept[at], entries[kept[at]]
    return True
