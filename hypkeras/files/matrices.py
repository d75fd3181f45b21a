"""Adjacency matrices: in memory, in SciPy's and MATLAB's files, and as tables with names."""

import io
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import h5py
import numpy as np
import pyarrow as pa
import scipy.io
import scipy.sparse as sp

from hypkeras.basics.names import listed
from hypkeras.files.column import Column, as_names
from hypkeras.files.edge_options import EdgeOptions
from hypkeras.files.source import Source
from hypkeras.files.table import Table
from hypkeras.files.two_sides import two_sided
from hypkeras.graphs.graph import Graph, check_size

_MOST_EDGE_COLUMNS = 4  # a wider table of numbers under names is no list of edges


def from_matrix(
    matrix: Any, options: EdgeOptions, names: tuple[Sequence, Sequence] | None = None
) -> Graph:
    """Directed if it is not symmetric, and two-sided if it is not square."""
    if matrix.ndim != 2:
        raise ValueError(
            f"An adjacency matrix has rows and columns. Received shape {matrix.shape}."
        )
    entries = sp.coo_array(matrix)
    check_size(max(matrix.shape), entries.nnz)
    if options.weight is False:
        entries.data = entries.data != 0
    rows, columns = names or map(range, matrix.shape)
    is_square = len(rows) == len(columns)
    if options.bipartite or (options.bipartite is None and not is_square):
        weights = None if (entries.data == 1).all() else entries.data
        edges = entries.row, entries.col, weights
        return two_sided((rows, columns), ("row", "column"), *edges, options.directed)
    if not is_square:
        raise ValueError(f"A matrix of shape {matrix.shape} is not square, so it has two sides.")
    matrix = sp.csr_array(entries)
    is_symmetric = (matrix != matrix.T).nnz == 0
    directed = not is_symmetric if options.directed is None else options.directed
    entries = (sp.triu(matrix) if is_symmetric and not directed else matrix).tocoo()
    weights = None if (entries.data == 1).all() else entries.data
    return Graph.from_rows(rows, entries.row, entries.col, weights, directed)


def read_matrix_market(source: Source, options: EdgeOptions) -> Graph:
    """Nodes are numbered from 1, as in the file."""
    data = source.text().encode()
    rows, columns, entries, *_ = scipy.io.mminfo(io.BytesIO(data))
    check_size(max(rows, columns), entries)
    names = range(1, rows + 1), range(1, columns + 1)
    return from_matrix(scipy.io.mmread(io.BytesIO(data), spmatrix=False), options, names)


def read_npz(source: Source, options: EdgeOptions) -> Graph:
    with source.open() as file:
        if "format" not in np.load(file):
            raise ValueError("It does not hold a SciPy sparse matrix, as `save_npz` writes one.")
        file.seek(0)
        return from_matrix(sp.load_npz(file), options)


def read_matlab(source: Source, options: EdgeOptions) -> Graph:
    """The matrix `network`, or the only square one. Any `group` becomes a node attribute."""
    with source.open() as file:
        is_hdf5 = source.beginning.startswith(b"MATLAB 7.3")
        variables = _hdf5_variables(file) if is_hdf5 else scipy.io.loadmat(file, spmatrix=False)
    shapes = {name: np.shape(value) for name, value in variables.items()}
    square = [
        name for name, shape in shapes.items() if len(shape) == 2 and shape[0] == shape[1] > 1
    ]
    name = options.key or ("network" if "network" in variables or len(square) != 1 else square[0])
    if name not in variables:
        raise ValueError(f"It has no matrix {name!r}. Choose from {square} with --key (`key=`).")
    graph = from_matrix(variables[name], options)
    if (group := variables.get("group")) is not None and min(group.shape) == 1:
        numbers = sp.coo_array(group).toarray().ravel()
        graph.attributes["group"] = dict(enumerate(numbers.tolist()))
    elif group is not None:
        graph.attributes["group"] = dict(enumerate(sp.lil_array(group).rows))
    return graph


def _hdf5_variables(file: Any) -> dict[str, Any]:
    variables = {}
    with h5py.File(file) as stored:
        for name, item in stored.items():
            if "MATLAB_sparse" in item.attrs:
                parts = item["data"][:], item["ir"][:].astype(int), item["jc"][:].astype(int)
                shape = int(item.attrs["MATLAB_sparse"]), len(parts[2]) - 1
                variables[name] = sp.csc_array(parts, shape=shape)
                variables[name].check_format()
            elif isinstance(item, h5py.Dataset) and item.dtype.kind in "biuf":
                variables[name] = item[:].T
    return variables


def is_matrix(table: Table, options: EdgeOptions) -> bool:
    """Numbers whose rows and columns have the same names, or a square of them with none."""
    first, *rest = table.columns
    if len(rest) > 1 and _names_columns(first, rest):
        return True
    if len(rest) < 2 or not all(column.is_numeric or not len(column.sample) for column in rest):
        return False
    if not table.is_titled or (first.is_numeric and table.count == len(table.columns)):
        if table.count != len(table.columns) or not first.is_numeric:
            return False
        values = table.numbers(table.columns)
        is_plain = len(values) > _MOST_EDGE_COLUMNS or np.array_equal(values, values.T)
        return bool(is_plain and (len(values) > _MOST_EDGE_COLUMNS or not values.diagonal().any()))
    is_wide = len(rest) > _MOST_EDGE_COLUMNS or options.bipartite
    return bool(is_wide and not first.title and first.is_unique and not first.counts_rows)


def _names_columns(first: Column, rest: list[Column]) -> bool:
    """Whether most rows have the name of a column."""
    if first.count > 2 * len(rest):
        return False
    titles = {column.title.casefold() for column in rest if column.title}
    named = sum(name.casefold() in titles for name in first.texts().to_pylist())
    return 2 * named > max(first.count, len(rest))


def from_matrix_table(table: Table, options: EdgeOptions) -> Graph:
    first, *rest = table.columns
    has_row_names = table.is_titled and not (first.is_numeric and table.count == len(table.columns))
    columns = rest if has_row_names else table.columns
    values = np.nan_to_num(table.numbers(columns))
    if not table.is_titled:
        return from_matrix(values, options)
    column_names = _titles(columns)
    row_names = as_names([first.texts()]).tolist() if has_row_names else column_names
    rows, titles = ([str(name).casefold() for name in one] for one in (row_names, column_names))
    if options.bipartite or (options.bipartite is None and not set(rows) & set(titles)):
        return from_matrix(values, replace(options, bipartite=True), (row_names, column_names))
    if set(row_names) == set(column_names):
        rows, titles = row_names, column_names
    if unmatched := sorted(set(rows) ^ set(titles)):
        raise ValueError(
            f"It is a matrix, but {listed(unmatched)} name only a row or only a column. If rows "
            "and columns are two kinds of node, give --bipartite (`bipartite=True` in Python)."
        )
    order = [titles.index(name) for name in rows] if rows != titles else slice(None)
    return from_matrix(values[:, order], options, (row_names, row_names))


def _titles(columns: list[Column]) -> list:
    return as_names([pa.array([column.title for column in columns], pa.large_string())]).tolist()
