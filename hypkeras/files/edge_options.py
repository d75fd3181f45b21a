from dataclasses import dataclass

from hypkeras.files.table import TableOptions


@dataclass(frozen=True, kw_only=True)
class EdgeOptions(TableOptions):
    """What `read_graph` was told; `None` leaves it to the file."""

    directed: bool | None = None
    bipartite: bool | None = None
    source: str | int | None = None
    target: str | int | None = None
    weight: str | int | bool | None = None
    missing: str | None = None
