"""Formats that are not read, so that each is named and never taken for a table."""

import re

from hypkeras.files.source import Source

_SAVE_EDGES = "Save its edges as CSV or GraphML."
_LOAD_10X = "Load it with scanpy, and save it as .h5ad."
_METIS_SIZES = rb"(?:%[^\n]*\n)* *(\d+) +(\d+)(?: +([01]{1,3})(?: +\d+)?)?\s*\n"
# What each is, how its files begin, and what to do.
_FORMATS = (
    ("a Graphviz DOT file", rb"(?im)^\s*(strict\s+)?(di)?graph\b[^\n\[{,\t]*\s*\{", _SAVE_EDGES),
    ("a DIMACS file", rb"\A(c( [^\n]*)?\r?\n|\s)*p\s+[a-z]+\s+\d+\s+\d+", _SAVE_EDGES),
    ("a Trivial Graph Format file", rb"\A(\d+( [^\n]*)?\r?\n)+#\s*\n\d+ \d+", _SAVE_EDGES),
    ("a GDF file", rb"(?i)\Anodedef>", _SAVE_EDGES),
    ("a UCINET DL file", rb"(?i)\Adl[\s,]+n[rc]?\s*=", _SAVE_EDGES),
    ("a LEDA graph", rb"(?m)^LEDA\.GRAPH", _SAVE_EDGES),
    ("RDF or OWL", rb"(?m)<rdf:RDF|<Ontology\s|^@prefix\s", "Save it as OBO, or as triples."),
    ("a NEXUS file", rb"(?i)\A#NEXUS", "Save its tree as Newick."),
    ("an ARFF file", rb"(?im)^@relation\s", "Save it as CSV."),
    ("a 10x matrix", rb"(?s)\A%%MatrixMarket.*(metadata_json|cellranger)", _LOAD_10X),
    ("an old Excel workbook", rb"\A\xd0\xcf\x11\xe0", "Save it as .xlsx."),
    ("an OpenDocument sheet", rb"(?s)\APK.{28}mimetypeapplication/vnd\.oasis", "Save it as .xlsx."),
    ("a Python pickle", rb"\A\x80[\x02-\x05]", "It could run code; save it as .npy or Parquet."),
    ("an R data file", rb"\A(RDX\d\n|X\n\0\0\0)", "Save it as CSV."),
    ("an SQLite database", rb"\ASQLite format", "Save the table as CSV."),
    ("a PDF", rb"\A%PDF-", "Give the data behind it."),
    ("a web page", rb"(?i)\A\s*<(!doctype html|html)", "Download the raw file."),
    ("a Git LFS pointer", rb"\Aversion https://git-lfs", "Fetch the file with `git lfs pull`."),
    ("compressed", rb"\A(\x1f\x8b|BZh\d1AY)", "Unpack it, or end its name in .gz or .bz2."),
)


def refuse_unread(source: Source) -> None:
    for what, mark, advice in _FORMATS:
        if re.search(mark, source.beginning):
            raise _refusal(what, advice)
    is_hdf5 = source.beginning.startswith(b"\x89HDF")
    if is_hdf5 and source.suffix != ".h5ad":
        raise _refusal("an HDF5 file, such as a 10x matrix", _LOAD_10X)
    if source.name.endswith("matrix.mtx") and any(source.path.parent.glob("*barcodes.tsv*")):
        raise _refusal("a 10x matrix", _LOAD_10X)
    if source.suffix == ".metis" or _is_metis(source):
        raise _refusal("a METIS graph", _SAVE_EDGES)


def _is_metis(source: Source) -> bool:
    """A line that counts the nodes and edges, and then each node's neighbours on a line."""
    sizes = re.match(_METIS_SIZES, source.beginning)
    widths = {len(line.split()) for line in source.first_lines() if not line.startswith("%")}
    if sizes is None or (widths in ({2}, {3}) and not source.is_short):
        return False
    lines = [line for line in source.text().splitlines() if not line.startswith("%")][1:]
    nodes, edges, has_weights = int(sizes[1]), int(sizes[2]), int(sizes[3] or 0) > 0
    entries = [line.split() for line in lines[: nodes + 1]]
    if nodes < 3 or len(lines) < nodes or any(line.strip() for line in lines[nodes:]):
        return False
    if has_weights:
        return sum(map(len, entries)) > 2 * edges and len(set(map(len, entries))) > 1
    arcs = {(str(row), other) for row, others in enumerate(entries, 1) for other in others}
    return len(arcs) == 2 * edges and all(arc[::-1] in arcs for arc in arcs)


def _refusal(what: str, advice: str) -> ValueError:
    return ValueError(f"It is {what}, which hypkeras does not read. {advice}")
