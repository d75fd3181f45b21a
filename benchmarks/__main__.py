"""`python -m benchmarks [SUITE[.PART] ...]` prints Markdown tables."""

import importlib
import os
import sys

SUITES = (
    *("walks", "edges", "networks", "features"),
    *("maps", "disk", "parametric", "scale", "interfaces", "page"),
)

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
for name in sys.argv[1:] or SUITES:
    suite, _, wanted = name.partition(".")
    module = importlib.import_module(f"benchmarks.{suite}")
    for part in [getattr(module, wanted)] if wanted else module.PARTS:
        print(f"\n## {suite}.{part.__name__}")
        part()
