// The GPU probe's process: sends its parent a GpuReading each second. A reading without GPUs is the last.
import { setTimeout as sleep } from 'node:timers/promises';
import { gpuReadings } from '../probes/gpus.ts';

/** The recorder's phase profiler asks for its own. */
const POLL_INTERVAL_MS = Number(process.argv[2]) || 1000;

// process.exit() would wait for a call that is stuck in the driver.
const die = () => process.kill(process.pid, 'SIGKILL');

process.on('disconnect', die);
// Slurm sends this to every process of a job, and Node would open its debugger.
process.on('SIGUSR1', () => {});
// The parent may have gone while this module was loading.
if (!process.connected) die();

for await (const reading of gpuReadings()) {
  const sendError = await new Promise((resolve) => process.send!(reading, resolve));
  if (sendError || reading.gpus.length === 0) break;
  await sleep(POLL_INTERVAL_MS);
}
process.exit(0);
