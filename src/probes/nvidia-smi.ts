// Readings from one long-lived nvidia-smi, which can take seconds to start and so is never started per poll.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { GpuReading, GpuSample } from '../model/hardware.ts';
import { parseSmiLine, QUERIES } from './nvidia-smi-lines.ts';

/** nvidia-smi prints one line per GPU each second, with no end marker. A pause this long ends the batch. */
const END_OF_BATCH_MS = 150;
const LOST_AFTER_MS = 10_000;

// The shell holds a pipe from us, so that nvidia-smi ends when we do, even by SIGKILL.
const SCRIPT = `command -v stdbuf >/dev/null && set -- stdbuf -oL "$@"
"$@" </dev/null &
exec >&-; read -r _; kill -9 $!`;

export async function* smiReadings(): AsyncGenerator<GpuReading, undefined> {
  for (const fields of QUERIES) {
    const seen = new Map<number, { gpu: GpuSample; atMs: number }>();
    for await (const lines of batchesOf(fields)) {
      const nowMs = performance.now();
      for (const gpu of lines.flatMap((line) => parseSmiLine(line, fields) ?? []))
        seen.set(gpu.index, { gpu, atMs: nowMs });
      const gpus = [...seen.values()].map(({ gpu, atMs }): GpuSample => {
        const identity = { index: gpu.index, uuid: gpu.uuid, name: gpu.name };
        if (atMs === nowMs) return gpu;
        return nowMs - atMs > LOST_AFTER_MS ? { ...identity, lost: 'nvidia-smi no longer lists the GPU' } : identity;
      });
      if (gpus.length > 0) yield { source: 'nvidia-smi', gpus };
    }
    if (seen.size > 0) throw new Error('nvidia-smi has ended');
  }
}

/** Each batch holds all the lines since the last, up to a pause. */
async function* batchesOf(fields: string[]): AsyncGenerator<string[]> {
  const query = [`--query-gpu=${fields.join(',')}`, '--format=csv,noheader,nounits', '-lms', '1000'];
  const shell = spawn('/bin/sh', ['-c', SCRIPT, 'sh', 'nvidia-smi', ...query], { stdio: ['pipe', 'pipe', 'ignore'] });
  const lines: string[] = [];
  let [isMidBatch, hasEnded] = [false, false];
  let wake = (): void => {};
  const pause = setTimeout(() => {
    isMidBatch = false;
    wake();
  }, END_OF_BATCH_MS);
  const end = (): void => {
    [isMidBatch, hasEnded] = [false, true];
    shell.stdin.destroy();
    wake();
  };
  shell.on('error', end);
  createInterface({ input: shell.stdout })
    .on('close', end)
    .on('line', (line) => {
      lines.push(line);
      isMidBatch = true;
      pause.refresh();
    });
  while (!hasEnded || lines.length > 0) {
    if (lines.length > 0 && !isMidBatch) yield lines.splice(0);
    else await new Promise<void>((resolve) => (wake = resolve));
  }
}
