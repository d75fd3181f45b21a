"""`python -m benchmarks [SUITE[.PART] ...]` prints Markdown tables."""

import importlib
import os
import platform
import sys
from importlib.metadata import version
from pathlib import Path

from benchmarks.inputs import check_files

SUITES = (
    *("walks", "workers", "edges", "networks", "features"),
    *("maps", "disk", "parametric", "scale", "interfaces", "page"),
)
LIBRARIES = "hypkeras", "tensorflow", "keras", "numba", "numpy", "scipy", "networkx"

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
check_files()
print(f"Python {platform.python_version()}", *(f"{one}=={version(one)}" for one in LIBRARIES))
print(*Path(__file__).with_name("peers.txt").read_text().splitlines()[1:])
for name in sys.argv[1:] or SUITES:
    suite, _, wanted = name.partition(".")
    module = importlib.import_module(f"benchmarks.{suite}")
    for part in [getattr(module, wanted)] if wanted else module.PARTS:
        print(f"\n## {suite}.{part.__name__}")
        part()
