// What `trainwatch run` adds to a step of PyTorch.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { BIN } from '../product.js';
import { race } from '../race.js';

const SCRIPT = fileURLToPath(new URL('../tiny_model.py', import.meta.url));

export async function run(folder) {
  const python = process.env.TRAINWATCH_TEST_PYTHON;
  if (!python) {
    console.log('  Skipped: set TRAINWATCH_TEST_PYTHON to a Python with PyTorch (conda-forge: pytorch-cpu).');
    return;
  }
  for (const [steps, workMs] of [
    [5000, 0],
    [200, 10],
  ]) {
    const job = [python, SCRIPT, String(steps), String(workMs)];
    const seconds =
      ([program, ...args]) =>
      () =>
        Number(execFileSync(program, args));
    console.log(`  ${steps} steps of a tiny model, with ${workMs} ms of other work in each`);
    const [without, recorded] = await race({
      without: seconds(job),
      with: seconds([process.execPath, BIN, 'run', '--logdir', folder, '--', ...job]),
    });
    const addedMs = (1000 * (recorded - without)) / steps;
    console.log(`  added: ${addedMs.toFixed(3)} ms a step, ${(100 * (recorded / without - 1)).toFixed(2)}%`);
  }
}
