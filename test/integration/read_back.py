"""Prints {tag: [[step, value], ...]} for a log, as the reader that its writer's users have gives it.

    python read_back.py csv|wandb|mlflow PATH
"""
import json
import sys


def from_csv(path):
    import pandas

    table = pandas.read_csv(path, float_precision="round_trip").set_index("step")
    return [(tag, step, value) for tag in table for step, value in table[tag].dropna().items()]


def from_wandb(path):
    from wandb.proto.wandb_internal_pb2 import Record
    from wandb.sdk.internal.datastore import DataStore

    store = DataStore()
    store.open_for_scan(path)
    for data in iter(store.scan_data, None):
        items = Record.FromString(data).history.item
        row = {item.key or ".".join(item.nested_key): json.loads(item.value_json) for item in items}
        yield from ((tag, row["_step"], value) for tag, value in row.items() if not tag.startswith("_"))


def from_mlflow(path):
    import mlflow

    client = mlflow.MlflowClient(f"sqlite:///{path}")
    [run] = client.search_runs(["0"])
    for tag in run.data.metrics:
        yield from sorted((tag, point.step, point.value) for point in client.get_metric_history(run.info.run_id, tag))


series = {}
for tag, step, value in {"csv": from_csv, "wandb": from_wandb, "mlflow": from_mlflow}[sys.argv[1]](sys.argv[2]):
    series.setdefault(tag, []).append([int(step), float(value)])
print(json.dumps(series))
