import { expect, test } from 'vitest';
import { NOW_SEC, stopClock } from '../support/clock.ts';
import { Cluster, rankTraces } from '../support/clusters.ts';
import { codesOf } from '../support/verdicts.ts';

stopClock(NOW_SEC);

const END_SEC = NOW_SEC - 1;
const RUNNING = { status: 'running', state: 'RUNNING', startSec: END_SEC - 120 };
const killed = (trace) => trace.event({ ph: 'i', name: 'trainwatch_end', args: { signal: 'SIGTERM' } });

async function underSlurm(job, traces = {}, files = rankTraces(END_SEC, traces)) {
  const cluster = await Cluster.of(files, END_SEC, 'login', '7');
  cluster.environment.slurm.accept({ job: { id: '7', outputs: [], otherTasks: 0, ...job } });
  return cluster;
}

test('a requeued job waits, in the queue and until its new attempt logs, whatever the old logs say', async () => {
  for (const job of [
    { status: 'queued', state: 'PENDING' },
    { ...RUNNING, startSec: END_SEC + 0.2 },
  ])
    expect((await underSlurm(job, { finish: killed })).verdict).toMatchObject({ state: 'waiting', findings: [] });
});

test.each([
  ['TIMEOUT', 'Slurm ended it at its time limit', /ask for more time/],
  ['OUT_OF_MEMORY', 'Slurm killed it for running out of memory', /more host memory/],
  ['CANCELLED', 'it was cancelled', /who cancelled/],
])('%s is told apart from a mere signal, with data or without', async (state, reason, action) => {
  for (const files of [undefined, {}]) {
    const finding = (await underSlurm({ status: 'failed', state, reason }, { finish: killed }, files)).finding(
      'crashed',
    );
    expect(finding).toMatchObject({ evidence: expect.stringContaining(reason), action: expect.stringMatching(action) });
  }
});

test('a batch script that succeeds does not hide a training that failed', async () => {
  const completed = { status: 'completed', state: 'COMPLETED' };
  expect((await underSlurm(completed, { finish: killed })).verdict.state).toBe('failed');
  expect((await underSlurm(completed)).verdict.state).toBe('finished');
});

test('a limit before the ETA says what the last checkpoint will hold', async () => {
  expect(codesOf((await underSlurm({ ...RUNNING, limitSec: END_SEC + 1000 })).verdict)).toEqual([]);
  const cluster = await underSlurm({ ...RUNNING, limitSec: END_SEC + 451 });
  expect(cluster.finding('time_limit').evidence).toMatch(
    /comes in 7m 30s, at about step 550 of 1,000 and 7m 29s before the ETA; no checkpoint/,
  );
  const checkpoints = [80, 40].map((step) => ({ name: 'c', step, savedSec: END_SEC - 99.75 + step }));
  cluster.environment.storage.of = () => ({ folder: '.', checkpoints });
  expect(cluster.finding('time_limit').evidence).toMatch(/will hold about step 5(19|20), losing 30 s of work/);
});
