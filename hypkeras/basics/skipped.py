"""The count of a file's lines that were passed over, by reason."""

from collections.abc import Mapping

# These held no data. Any other reason is for rows that did.
_LAYOUT = "blank", "comment", "title", "note", "repeated header", "size", "parentless"


class SkippedRowsWarning(UserWarning):
    """Rows of a file that held data were left out."""


def lost_rows(skipped: Mapping[str, int]) -> dict[str, int]:
    return {reason: count for reason, count in skipped.items() if reason not in _LAYOUT}


def describe_skipped(skipped: Mapping[str, int]) -> str:
    parts = [
        f"{count:,} {reason} {'line' if reason in _LAYOUT else 'row'}{'s' * (count > 1)}"
        for reason, count in skipped.items()
    ]
    return f"skipped {', '.join(parts)}"
