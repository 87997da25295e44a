import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TraceFile } from '../../src/recorder/writer/trace-file.ts';
import { tempFolder } from '../support/folders.ts';
import { recordInMemory, statsOf } from './recording.ts';

const LIMIT_BYTES = 100_000;
const STEPS = 10_000;

/** Writes a long job to `path` under the limit, and returns all of its trace. */
async function writeLongJob(path, flush) {
  let timeUs = 1_790_000_000_000_000;
  const { recorder, trace } = recordInMemory({ nowUs: () => timeUs, queueBytes: 1 << 23 });
  recorder.settings({ total_steps: STEPS });
  recorder.startSpan('loop');
  let prefetch = recorder.startSpan('load');
  for (let step = 1; step <= STEPS; step++) {
    const iteration = recorder.startSpan('step', { step });
    timeUs += 1 + ((step * 7919) % 1000);
    prefetch.end();
    iteration.end(step % 1000 === 0 ? 'bad batch' : undefined);
    recorder.scalars(step, { loss: step === 1235 ? Number.NaN : 1 / step });
    prefetch = recorder.startSpan('load');
  }
  const file = new TraceFile(path, LIMIT_BYTES);
  const lines = trace()
    .split(/(?<=\n)/)
    .slice(1);
  for (let at = 0; at < lines.length; at += 97) {
    file.add(Buffer.from(lines.slice(at, at + 97).join('')));
    await flush(file, at + 97 >= lines.length);
  }
  await file.close();
  return trace();
}

function expectSameAsUnfolded(logdir, trace) {
  const [folded, whole] = [statsOf(logdir), statsOf(tempFolder({ 'a.trace.json': trace }))];
  expect(readdirSync(logdir)).toEqual(['a.trace.json']);
  expect(readFileSync(join(logdir, 'a.trace.json'), 'utf8')).toContain('total_steps');
  expect(Object.keys(folded.spans)).toEqual(Object.keys(whole.spans));
  expect(folded.spans['loop/load/step']).toMatchObject({ count: STEPS, errors: 10 });
  for (const [path, { count, open, errors, total_sec }] of Object.entries(whole.spans)) {
    expect(folded.spans[path]).toMatchObject({ count, open, errors, total_sec: expect.closeTo(total_sec, 7) });
  }
  expect(folded.metrics.loss).toMatchObject({ first_step: 1, last_step: STEPS, non_finite: 1 });
  expect(folded.problems).toEqual([]);
}

test('a long job stays in a bounded file, with exact counts and totals', async () => {
  const logdir = tempFolder();
  const path = join(logdir, 'a.trace.json');
  let largestBytes = 0;
  const trace = await writeLongJob(path, async (file) => {
    await file.flush();
    largestBytes = Math.max(largestBytes, statSync(path).size);
  });
  expect(trace.length).toBeGreaterThan(30 * LIMIT_BYTES);
  expect(largestBytes).toBeLessThan(3 * LIMIT_BYTES);
  expectSameAsUnfolded(logdir, trace);
});

test('a folder that cannot be made until the very end loses no count', async () => {
  const obstacle = join(tempFolder({ runs: '' }), 'runs');
  const trace = await writeLongJob(join(obstacle, 'a/a.trace.json'), async (file, isLast) => {
    if (!isLast) return expect(file.flush()).rejects.toThrow('ENOTDIR');
    rmSync(obstacle);
    await file.flush();
  });
  expectSameAsUnfolded(join(obstacle, 'a'), trace);
});
