"""Prints, as JSON, the statistics of each scalar tag in one run, as TensorBoard's own reader sees it."""

import json
import sys

import numpy as np
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

KEEP_EVERY_POINT = {"scalars": 0}


def statistics(events):
    values = np.array([event.value for event in events], dtype=np.float64)
    return {
        "count": len(events),
        "first_step": events[0].step,
        "last_step": events[-1].step,
        "last": values[-1],
        "mean": values.mean(),
        "min": values.min(),
        "max": values.max(),
        "std": values.std(),
        "t95": np.percentile(values, 95),
        "t99": np.percentile(values, 99),
    }


run = EventAccumulator(sys.argv[1], size_guidance=KEEP_EVERY_POINT).Reload()
json.dump({tag: statistics(run.Scalars(tag)) for tag in run.Tags()["scalars"]}, sys.stdout)
