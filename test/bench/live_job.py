"""Ten steps a second of ten tags, through PyTorch's TensorBoard writer and offline W&B. Each step's time goes to stdout."""

import math
import random
import sys
import time

import wandb
from torch.utils.tensorboard import SummaryWriter

folder, first_step, *tags = sys.argv[1:]
run = wandb.init(dir=folder, mode="offline", settings=wandb.Settings(console="off", silent=True))
writer = SummaryWriter(f"{folder}/events")
start = time.monotonic()
for count in range(1_000_000):
    step = int(first_step) + count
    time.sleep(max(0.0, start + count / 10 - time.monotonic()))
    values = {tag: (at + 1) * (1 + 5 / math.sqrt(step)) + random.random() for at, tag in enumerate(tags)}
    values.update({tag: 0.1 + random.random() / 500 for tag in tags if tag.endswith("step_time")})
    for tag, value in values.items():
        writer.add_scalar(tag, value, step)
    writer.flush()
    run.log(values, step=step)
    print(step, time.time(), flush=True)
