"""When XLA is worth its price."""

from typing import Any

# Compiling takes about this long, and keeps about 15 MB for the life of the process.
_COMPILING_SECONDS = 1.2
# What it then saves on each step, on each pair that is scored, and on each number that is moved.
_SECONDS_SAVED_A_STEP = 1e-4
_SECONDS_SAVED_A_PAIR = 8e-9
_SECONDS_SAVED_A_COORDINATE = 1.3e-8


def compile_options(steps: int, pairs: int = 0, coordinates: int = 0) -> dict[str, Any]:
    """Arguments for `compile` that turn XLA off for a job too short to gain by it.

    `pairs` and `coordinates` are those of one step.
    """
    saved_a_step = _SECONDS_SAVED_A_STEP + _SECONDS_SAVED_A_PAIR * pairs
    saved_a_step += _SECONDS_SAVED_A_COORDINATE * coordinates
    return {} if steps * saved_a_step > _COMPILING_SECONDS else {"jit_compile": False}
