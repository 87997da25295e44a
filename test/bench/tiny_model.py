"""Trains a tiny model, and prints the seconds that its timed steps took. Arguments: steps, and work per step in ms."""

import sys
import time

import torch

steps, work_sec = int(sys.argv[1]), float(sys.argv[2]) / 1000
WARMUP_STEPS = 20

torch.set_num_threads(1)
model = torch.nn.Sequential(torch.nn.Linear(16, 32), torch.nn.ReLU(), torch.nn.Linear(32, 1))
optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
rows = 8 * (WARMUP_STEPS + steps)
loader = torch.utils.data.DataLoader(torch.utils.data.TensorDataset(torch.randn(rows, 16), torch.randn(rows, 1)), 8)

for step, (inputs, targets) in enumerate(loader):
    if step == WARMUP_STEPS:
        start = time.perf_counter()
    loss = torch.nn.functional.mse_loss(model(inputs), targets)
    # By this thread's own clock, so that time lost to the recorder's thread is added on top.
    until = time.thread_time() + work_sec
    while time.thread_time() < until:
        pass
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
print(time.perf_counter() - start)
