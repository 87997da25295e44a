// What keeps a large job cheap must not change what is said of it.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cappedMetrics } from '../../src/analysis/metrics/capped.ts';
import { Engine } from '../../src/engine/engine.ts';
import { Logs } from '../../src/engine/logs.ts';
import { listMetrics } from '../../src/engine/views/metrics.ts';
import { eventFile, START_SEC, scalars } from '../support/event-files.ts';
import { tempFolder } from '../support/folders.ts';

function judged(logdir, memoryBytes = undefined) {
  const engine = new Engine(new Logs({ logdirs: [logdir] }), { memoryBytes });
  engine.readAll(Date.now() / 1000);
  const job = engine.chooseJob(START_SEC);
  return { engine, job, verdict: engine.verdictOn(job, START_SEC + 200), facts: engine.watchOf(job).facts(job) };
}

function traceOf(rank) {
  const line = (sec, fields) =>
    `${JSON.stringify({ ...fields, ts: Math.round((START_SEC + sec) * 1e6), pid: 1, tid: 1 })},\n`;
  const steps = Array.from({ length: 150 }, (_, step) => {
    const dataSec = (rank === 103 ? 0.4 : 0.1) + (step % 7) / 1000;
    const span = (name, from, to) => line(step + from, { ph: 'B', name }) + line(step + to, { ph: 'E' });
    const parts = span('data_loading', 0, dataSec) + span('model_backward', dataSec, 0.9);
    return line(step, { ph: 'B', name: 'train_step', args: { step } }) + parts + line(step + 0.95, { ph: 'E' });
  });
  return `[\n${steps.join('')}`;
}

test('later ranks keep only their last steps, and the verdict and their totals stay the same', () => {
  const logdir = tempFolder(
    Object.fromEntries([100, 101, 102, 103, 104].map((rank) => [`rank${rank}.trace.json`, traceOf(rank)])),
  );
  const [trimmed, whole] = [judged(logdir), judged(logdir, Infinity)];
  const isTrimmed = ({ facts }) => facts.spanTrees.map(({ step }) => step.durations.isCondensed(0, 150));
  const totals = ({ facts }) =>
    facts.spanTrees.map(({ root }) => root.descendants().map(({ count, totalSec }) => [count, totalSec]));
  expect(isTrimmed(trimmed)).toEqual([false, true, true, true, true]);
  expect(isTrimmed(whole)).not.toContain(true);
  expect(totals(trimmed)).toEqual(totals(whole));
  expect(whole.verdict.findings).toContainEqual(expect.objectContaining({ code: 'straggler', rank: 103 }));
  const straggler = ({ verdict }) => verdict.findings.find(({ code }) => code === 'straggler');
  expect(straggler(trimmed).evidence).toBe(straggler(whole).evidence);
});

const LOG = 'events.out.tfevents.1.node';
const layers = (count) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`layer${at}/mean`, at]));
const logOf = (count, last) => ({
  [LOG]: eventFile({ to: 30, values: (step) => ({ ...layers(count), ...last, loss: 5 / step, lr: 0.1 }) }),
});

test('hundreds of tags that come first change nothing in the verdict', () => {
  const [many, few] = [400, 0].map((count) => judged(tempFolder(logOf(count, { dt: 1 }))));
  expect(cappedMetrics(many.facts.metrics)).toHaveLength(256 + 3);
  expect(many.facts.stepTimeTag.label).toBe('dt');
  expect(many.verdict).toEqual(few.verdict);
});

test('a long list of metrics is kept between points, and equals a new one', () => {
  const logdir = tempFolder(logOf(120));
  const { engine, job } = judged(logdir);
  const query = { filter: '', sort: 'name', pinned: ['lr'], foldsGroups: false, exceptGroups: [] };
  const listed = (own, ownJob, metrics = query) =>
    listMetrics(own.watchOf(ownJob).outline(ownJob), [], { metrics, window: 10 }, own.statsCache).entries;
  const rows = (entries) => entries.map(({ label, series }) => [label, series.points.length]);
  const before = listed(engine, job);
  appendFileSync(join(logdir, LOG), scalars({ from: 31, to: 33, startSec: START_SEC + 30 }));
  engine.readAll(Date.now() / 1000 + 10);
  const fresh = judged(logdir);
  expect(listed(engine, job)).toBe(before);
  expect(rows(before)).toEqual(rows(listed(fresh.engine, fresh.job)));
  expect(listed(engine, job, { ...query, filter: 'layer7/' })).toHaveLength(1);
});
