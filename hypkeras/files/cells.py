"""What the text of a cell may be, and numbers by one convention for a whole file."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hypkeras.files.refusal import AmbiguousFileError

_CURRENCY = "[$€£¥₹]"
_SPACE = "[ '’\u00a0\u202f]"
_DIGITS = rf"(\d{{1,3}}(([.,]|{_SPACE})\d{{3}})+|\d+)([.,]\d*)?|[.,]\d+"
_SIGNED = rf"[-+−]?({_CURRENCY} ?)?[-+−]?({_DIGITS})([eE][-+]?\d+)?({_SPACE}?(%|{_CURRENCY}))?"
NUMBER = rf"{_SIGNED}|\({_SIGNED}\)"  # accountants put a negative number in brackets
MISSING = r"(?i:|n/?a|n\.a\.|nan|null|none|nil|<na>|\\n|#n/a|#[a-z/0]+[!?]|[?.–—-])"
DATE = r"(\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4})([ T].*)?"
_PLAIN = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"


def is_a(pattern: str, cell: str) -> bool:
    return re.fullmatch(pattern, cell) is not None


def are(pattern: str, cells: pa.Array) -> np.ndarray:
    return pc.match_substring_regex(cells, f"^(?:{pattern})$").to_numpy(zero_copy_only=False)


def plain_numbers(cells: pa.Array) -> np.ndarray | None:
    """The fast way, for cells that need no convention."""
    try:
        return cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


def is_numeric(cells: pa.Array) -> bool:
    """Mostly numbers: any other cells are then slips to report, or gaps."""
    if len(cells) and (values := plain_numbers(cells)) is not None:
        return not np.isnan(values).all()
    return bool(are(NUMBER, cells).sum() > (~are(MISSING, cells)).sum() / 2)


def find_decimal(columns: Sequence[pa.Array], delimiter: str) -> str:
    """The decimal mark. `3,5` and `1.200,5` prove one, and `1,200` does not."""
    cells = _bare(pa.concat_arrays(columns).unique())
    proofs = {mark: cells.filter(are(_proof_of(mark), cells)) for mark in ".,"}
    proven = [mark for mark, proof in proofs.items() if len(proof)]
    if len(proven) == 2:
        point, comma = (proof[0].as_py() for proof in proofs.values())
        raise ValueError(f"It has both decimal points ({point}) and commas ({comma}). Use one.")
    if proven:
        return proven[0]
    # Spreadsheets separate by semicolons where the comma is decimal, and by commas where it is not.
    usual = "," if delimiter == ";" else "."
    doubtful = cells.filter(are(rf".*\d[{_other(usual)}]\d{{3}}", cells))
    if len(doubtful) and delimiter != ",":
        raise AmbiguousFileError(
            f"The mark in {doubtful[0].as_py()!r} may be for decimals or thousands.",
            {"decimal points": {"decimal": "."}, "decimal commas": {"decimal": ","}},
        )
    return usual


def to_numbers(cells: pa.Array, decimal: str) -> tuple[np.ndarray, np.ndarray]:
    """The numbers, with NaN for a missing one; and which cells are neither."""
    if decimal == "." and (values := plain_numbers(cells)) is not None:
        return values, np.isinf(values)
    bare, thousands = _bare(cells), _other(decimal)
    is_well_grouped = are(rf"[^{thousands}]*|[-+]?\d{{1,3}}([{thousands}]\d{{3}})+(\D.*)?", bare)
    bare = pc.replace_substring(pc.replace_substring(bare, thousands, ""), ",", ".")
    is_number = are(NUMBER, cells) & is_well_grouped & are(_PLAIN, bare)
    values = pc.if_else(is_number, bare, None).cast(pa.float64()).to_numpy(zero_copy_only=False)
    values = values * np.where(are(r"\(.*", cells), -1, 1) / np.where(are(".*%", cells), 100, 1)
    return values, ~is_number & ~are(MISSING, cells)


def _bare(cells: pa.Array) -> pa.Array:
    cells = pc.replace_substring_regex(cells, f"{_CURRENCY}|{_SPACE}|[%()]", "")
    return pc.replace_substring(cells, "−", "-")


def _other(mark: str) -> str:
    return "," if mark == "." else "."


def _proof_of(mark: str) -> str:
    own, other = f"[{mark}]", f"[{_other(mark)}]"
    ungrouped = rf"\d*{own}(\d{{1,2}}|\d{{4,}}|\d+[eE].*)|(0?|\d{{4,}}){own}\d+"
    grouped = rf"\d{{1,3}}({other}\d{{3}})+{own}\d*|\d{{1,3}}({other}\d{{3}}){{2,}}"
    return f"[-+]?({ungrouped}|{grouped})"
