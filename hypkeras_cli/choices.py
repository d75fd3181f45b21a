"""The library's own lists of names, read from its source since importing it takes seconds."""

import ast
from importlib.util import find_spec
from pathlib import Path


def _names(file: str, table: str) -> tuple[str, ...]:
    """The keys of the dictionary, or the items of the tuple, that a file assigns to `table`."""
    package = find_spec("hypkeras")
    assert package is not None
    source = Path(str(package.origin)).parent.joinpath(file).read_text(encoding="utf-8")
    for statement in ast.parse(source).body:
        match statement:
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=value)
                | ast.AnnAssign(target=ast.Name(id=name), value=value)
            ) if name == table:
                items = value.keys if isinstance(value, ast.Dict) else value.elts  # type: ignore[union-attr]
                return tuple(ast.literal_eval(item) for item in items if item)
    raise LookupError(f"{file} has no {table}.")


METHODS = _names("graph_embedding/methods/__init__.py", "METHODS")
GEOMETRIES = _names("geometry/measures.py", "GEOMETRIES")
FORMATS = _names("files/graph_file.py", "FORMATS")
VARIANTS = _names("tsne/training.py", "VARIANTS")
GRAPH_TASKS = _names("graph_embedding/scoring.py", "TASKS")
MAP_TASKS = _names("tsne/scoring.py", "TASKS")
