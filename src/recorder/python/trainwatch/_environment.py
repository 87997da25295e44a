"""What launchers and `trainwatch run` say through environment variables, such as which rank this process is."""

from __future__ import annotations

import os

from ._events import VERSION

LOGDIR_VARIABLE = "TRAINWATCH_LOGDIR"
# Set by `trainwatch run`, which sees the job's exit code and records it itself.
RUNNER_VARIABLE = "TRAINWATCH_RUN_PID"
# The first that is set counts. Slurm's come last: in a batch script, every rank that mpirun starts inherits the
# script's own SLURM_PROCID.
RANK_VARIABLES = ("RANK", "OMPI_COMM_WORLD_RANK", "PMI_RANK", "SLURM_PROCID")
SIZE_VARIABLES = ("WORLD_SIZE", "OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS")


def number_in(*variables: str, default: int | None = None) -> int | None:
    """The value of the first of `variables` that holds a whole number."""
    values = (os.environ.get(name, "") for name in variables)
    return next((int(value) for value in values if value.isdecimal()), default)


def header(rank: int | None, world_size: int | None) -> dict[str, object]:
    place = {"rank": rank, "world_size": world_size, "node": os.environ.get("SLURMD_NODENAME")}
    known = {name: value for name, value in place.items() if value is not None}
    return {"version": VERSION, "host": os.uname().nodename, "clock": "host", **known}
