"""Runs a module and then prints the most memory that the process held, in GB (Linux only)."""

import re
import runpy
import sys
from pathlib import Path

sys.argv.pop(0)
try:
    runpy.run_module(sys.argv[0], run_name="__main__")
finally:
    # `getrusage` would count the parent's memory at the time of the fork.
    print(int(re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 / 1e9)
