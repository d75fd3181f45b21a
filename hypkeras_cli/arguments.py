"""The commands and their options. Nothing here imports the library, so `--help` is instant."""

from argparse import ArgumentParser, BooleanOptionalAction
from pathlib import Path

from hypkeras_cli.choices import FORMATS, GEOMETRIES, GRAPH_TASKS, MAP_TASKS, METHODS, VARIANTS


def build_parser() -> ArgumentParser:
    parser = ArgumentParser("hypkeras", description="Hyperbolic graph embeddings and t-SNE maps.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (summary, describe) in {
        "demo": ("embed the karate club and map the digits", _demo),
        "embed": ("embed a graph", _embed),
        "tsne": ("map a table of vectors", _tsne),
        "evaluate": ("score a run", _evaluate),
        "nearest": ("list the nodes closest to some nodes", _nearest),
        "communities": ("list each node's community", _communities),
        "distance": ("measure between pairs of nodes", _distance),
        "common-ancestor": ("find the lowest node above each pair in a hierarchy", _distance),
        "suggest-parents": ("say where new items belong in a hierarchy", _suggest_parents),
        "add": ("place new nodes or rows, leaving the old ones where they are", _add),
        "plot": ("draw a run", _plot),
        "export": ("write a run for Gephi, or as word2vec text", _export),
    }.items():
        describe(commands.add_parser(name, help=summary, description=summary, allow_abbrev=False))
    return parser


def _demo(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, metavar="RUN", help="default: a new runs/demo")
    _overwrite(parser)


def _embed(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("graph", type=Path, help="an edge list, taxonomy or other graph file; - for standard input")
    _training(parser)
    add("--dim", type=int, default=2, help="dimensions (default: 2)")
    add(
        "--method",
        choices=("auto", *METHODS),
        default="auto",
        help="default: auto, which is edges for a hierarchy or a tree, and else walks",
    )
    add("--features", type=Path, metavar="FILE", help="a row of numbers for each node")
    add("--geometry", choices=GEOMETRIES, default="hyperbolic")
    add("--labels", metavar="FILE_OR_ATTRIBUTE", help="for pictures and evaluation")
    add("--label-column", help="which column of the label file to use")
    add("--directed", action="store_true", default=None, help="edges run one way")
    add("--undirected", action="store_false", dest="directed", help="whatever the file says")
    add("--closure", action=BooleanOptionalAction, help="derive all ancestors from direct parents")
    add("--reverse", action=BooleanOptionalAction, help="edges run from parent to child")
    add("--largest-component", action="store_true", help="drop the other components")
    add("--epochs", type=int, help="default: 5 to 30, by the method and the graph")
    add("--learning-rate", type=float)
    add("-p", "--p", type=float, default=1.0, help="node2vec's return parameter")
    add("-q", "--q", type=float, default=1.0, help="node2vec's in-out parameter")
    add("--start", type=Path, metavar="RUN", help="go on from a run on an earlier graph")
    _edge_file(parser)


def _tsne(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "data",
        type=Path,
        help="delimited text, .xlsx, .parquet, .jsonl, word2vec, .npy, .npz or .h5ad",
    )
    _training(parser)
    add("--perplexity", type=float, action="append", help="default: 30; repeat it to mix several")
    add("--dim", type=int, default=2, help="dimensions (default: 2)")
    add("--metric", help="euclidean (default), cosine, manhattan, poincare, precomputed, affinity")
    add("--curvature", type=float, default=1.0, help="of the input's Poincaré ball")
    add("--geometry", choices=GEOMETRIES, default="euclidean", help="of the map")
    add("--variant", choices=VARIANTS, default="tsne")
    add("--tail", type=float, default=1.0, help="below 1, clusters split finer")
    add("--exaggeration", type=float, default=1.0, help="from 2 to 4, clusters tighten")
    add("--steps", type=int, help="default: 250 to 400, by size")
    add("--labels", metavar="FILE_OR_COLUMN", help="a class or a value to colour by")
    add("--label-column", help="which column of the label file to use")
    add("--id", metavar="COLUMN", help="the column that names the rows")
    add("--ignore", metavar="COLUMN", action="append", help="a column to leave out; repeatable")
    add("--include", metavar="COLUMN", action="append", help="also map this, such as a category")
    add("--scale", action=BooleanOptionalAction, help="default: only where units differ")
    add("--names", type=Path, metavar="FILE", help="a name for each row, one on each line")
    _keep_rows(parser)
    _text_file(parser)


def _evaluate(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("run", type=Path)
    add("--labels", metavar="FILE_OR_ATTRIBUTE", help="default: those of the run")
    add("--label-column", help="which column of the label file to use")
    add(
        "--tasks",
        nargs="+",
        choices=dict.fromkeys(GRAPH_TASKS + MAP_TASKS),
        help="default: all that apply",
    )
    add("--features", type=Path, metavar="FILE", help="those it was trained on, to train again")
    _rows(parser)
    add("--baseline", action="store_true", help="also score a flat twin, and a graph's start")
    add("--json", action="store_true", help="print JSON in place of the table")


def _nearest(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("run", type=Path)
    add("nodes", nargs="*", metavar="NODE")
    add("--file", type=Path, help="more names, one on each line")
    add("-k", "--k", type=int, help="how many for each (default: 10, or all relatives)")
    add("--among", type=Path, metavar="FILE", help="the only names to return, one on each line")
    kind = parser.add_mutually_exclusive_group().add_argument
    kind(
        "--missing-links",
        action="store_true",
        help="the likeliest new links; without names, those of the whole graph",
    )
    kind("--ancestors", action="store_true", help="in a hierarchy, those above, parents first")
    kind("--descendants", action="store_true", help="those below, children first")
    kind("--similar-leaves", action="store_true", help="the leaves most like each")
    kind("--features", type=Path, metavar="FILE", help="new items to ask about, in place of names")
    add("--json", action="store_true", help="print JSON in place of the table")


def _suggest_parents(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("run", type=Path, help="of a hierarchy that was embedded with --features")
    add("features", type=Path, help="a row for each new item")
    add("-k", "--k", type=int, default=10, help="how many for each (default: 10)")
    add("--json", action="store_true", help="print JSON in place of the table")


def _communities(parser: ArgumentParser) -> None:
    parser.add_argument("run", type=Path)
    parser.add_argument("--json", action="store_true", help="print JSON in place of the table")


def _distance(parser: ArgumentParser) -> None:
    parser.add_argument("run", type=Path)
    parser.add_argument("nodes", nargs="+", metavar="A B")
    parser.add_argument("--json", action="store_true", help="print JSON in place of the table")


def _add(parser: ArgumentParser) -> None:
    parser.add_argument("run", type=Path)
    parser.add_argument("new", type=Path, help="edges that link new nodes in, or a map's new rows")
    _rows(parser)
    _keep_rows(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="NEW_RUN", required=True)
    _overwrite(parser)
    _edge_file(parser)


def _plot(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("run", type=Path)
    add("-o", "--output", type=Path, help=".png, .pdf, .svg or .html (default: a new RUN/plot.png)")
    add("--labels", metavar="FILE_OR_ATTRIBUTE", help="default: those of the run")
    add("--label-column", help="which column of the label file to use")
    _rows(parser)
    add("--centre", "--center", metavar="NAME", help="the node or row to put in the middle")
    add("--distortion", action="store_true", help="show where a map can be trusted")
    add("--hubs", type=int, default=10, help="how many hubs to name (default: 10)")
    add("--title")
    _overwrite(parser)


def _export(parser: ArgumentParser) -> None:
    parser.add_argument("run", type=Path)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        required=True,
        help=".gexf, or .txt, .vec or .w2v",
    )
    _overwrite(parser)


def _training(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", type=Path, metavar="RUN", required=True, help="the run folder to write")
    add("--seed", type=int, default=0)
    add("--resume", action="store_true", help="go on from the last checkpoint")
    add("--quiet", action="store_true", help="no progress bar")
    _overwrite(parser)


def _rows(parser: ArgumentParser) -> None:
    help = "the table that a map was made from, and again for each that was added"
    parser.add_argument("--rows", type=Path, metavar="FILE", action="append", help=help)


def _keep_rows(parser: ArgumentParser) -> None:
    help = "store the map's input in the run, so that it can place new rows"
    parser.add_argument("--keep-rows", action="store_true", help=help)


def _overwrite(parser: ArgumentParser) -> None:
    parser.add_argument("--overwrite", action="store_true", help="replace an earlier output")


def _edge_file(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("graph files (found from the file by default)").add_argument
    add("--format", choices=FORMATS)
    add("--source", metavar="COLUMN", help="a title, or a number from 1")
    add("--target", metavar="COLUMN")
    add("--weight", metavar="COLUMN", help="or an attribute, or 'none'")
    add("--bipartite", action=BooleanOptionalAction, help="two sides, such as users and items")
    add("--missing", metavar="TEXT", help="what stands for no node, such as NA")
    _text_file(parser)


def _text_file(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("text files (found from the file by default)").add_argument
    add("--header", action=BooleanOptionalAction, help="whether the first row holds titles")
    add("--comments", metavar="CHARACTERS", help="those that begin a comment line")
    add("--decimal", choices=(".", ","), metavar="MARK", help="a point or a comma")
    add("--key", help="which sheet, array or representation (such as X_pca) to read")
    add("--delimiter", type=lambda text: "\t" if text in ("tab", r"\t") else text, help="or 'tab'")
