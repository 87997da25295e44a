"""Writes a .wandb file of ten tags with W&B's own record writer: FOLDER STEPS TAG..."""

import json
import math
import random
import sys

from wandb.proto import wandb_internal_pb2 as proto
from wandb.sdk.internal.datastore import DataStore

folder, steps, *tags = sys.argv[1:]
store = DataStore()
store.open_for_write(f"{folder}/run-bench.wandb")
store.write(proto.Record(run=proto.RunRecord(run_id="bench", project="bench")))
for step in range(1, int(steps) + 1):
    values = {tag: (at + 1) * (1 + 5 / math.sqrt(step)) + random.random() for at, tag in enumerate(tags)}
    row = {**values, "_step": step, "_timestamp": 1.7e9 + step / 10, "_runtime": step / 10}
    items = [proto.HistoryItem(nested_key=[key], value_json=json.dumps(value)) for key, value in row.items()]
    store.write(proto.Record(history=proto.HistoryRecord(item=items, step=proto.HistoryStep(num=step))))
store.write(proto.Record(exit=proto.RunExitRecord(exit_code=0)))
store.close()
