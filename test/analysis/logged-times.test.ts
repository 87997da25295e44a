import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Engine } from '../../src/engine/engine.ts';
import { checkText } from '../../src/report/check-text.ts';
import { attach } from '../support/logs.ts';
import { verdictNow, verdictOf, writtenAt } from '../support/verdicts.ts';

const START = 1_760_000_000;

function logdir(files) {
  const folder = mkdtempSync(join(tmpdir(), 'trainwatch-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

const rows = (count, row) =>
  Array.from({ length: count }, (_, at) => `${JSON.stringify({ loss: 2 / (at + 1), ...row(at + 1) })}\n`);
const verdictOfRows = (count, row) => verdictOf(logdir({ 'log.jsonl': rows(count, row).join('') }));
const about = (value, n) => value * (1 + 0.01 * Math.sin(n));

test.each([
  ['a time per step', (n) => ({ step: n, time: about(0.4, n) })],
  ['a growing total', (n) => ({ step: 10 * n, time: 12 + 4 * n })],
  ['a total that restarts each epoch', (n) => ({ step: 10 * n, time: 4 * (1 + (n % 7)) })],
  ['a total in rounded minutes', (n) => ({ step: n, 'time (min)': Number(((0.4 * n) / 60).toFixed(2)) })],
  ['a clock in words', (n) => ({ step: 10 * n, elapsed_time: `${Math.floor(n / 15)}m ${(4 * n) % 60}s` })],
  ['an interval that a total bears out', (n) => ({ step: 10 * n, dt: about(4000, n), elapsed: 4 * n })],
  ['a time beside a data time', (n) => ({ step: 50 * n, time: about(0.4, n), data_time: 0.01 })],
  ['timestamps of whole seconds', (n) => ({ step: n, timestamp: Math.floor(START + 0.4 * n) })],
  ['timestamps after a first one of 0', (n) => ({ step: n, timestamp: n === 1 ? 0 : START + 0.4 * n })],
  ['an epoch time, and not the batch time', (n) => ({ epoch: n, batch_time: 0.002, epoch_time: about(0.4, n) })],
])('takes the speed from %s', async (_, row) => {
  expect((await verdictOfRows(300, row)).speed.stepTimeSec.mean).toBeCloseTo(0.4, 1.5);
});

test.each([
  ['without validation', () => ({})],
  ['with validation', (n) => (n % 10 === 0 ? { loss: undefined, val_loss: 1 / n } : {})],
])('times a whole epoch where its rows share it, %s', async (_, more) => {
  const row = (n) => ({ epoch: Math.ceil(n / 10), timestamp: START + 0.25 * n, ...more(n) });
  expect((await verdictOfRows(60, row)).speed.stepTimeSec.mean).toBeCloseTo(2.5, 3);
});

test.each([
  ['may cover a step or an interval', (n) => ({ step: 10 * n, time: about(4, n) })],
  ['may be in milliseconds', (n) => ({ step: n, dt: about(400, n) })],
  ['is per batch on an epoch axis', (n) => ({ epoch: n, batch_time: about(0.4, n) })],
])('leaves the speed unknown where the time %s', async (_, row) => {
  expect((await verdictOfRows(50, row)).speed).toBeUndefined();
});

test.each([
  ['one at a time', 1, 3],
  ['in bursts', 200, undefined],
])('times a log without times whose lines arrive %s', async (_, perWrite, stepSec) => {
  const lines = rows(12 * perWrite, (n) => ({ step: n }));
  const folder = logdir({ 'log.jsonl': lines.splice(0, perWrite).join('') });
  const watched = await attach(folder);
  while (lines.length > 0) {
    appendFileSync(join(folder, 'log.jsonl'), lines.splice(0, perWrite).join(''));
    await watched.poll(3);
  }
  expect(verdictNow(watched).speed?.stepTimeSec.mean).toBe(stepSec);
});

test('reads a step and its total from one cell', async () => {
  const verdict = await verdictOfRows(5, (n) => ({ epoch: n / 9, 'global_step/max_steps': `${10 * n}/438` }));
  expect(verdict).toMatchObject({ step: 50, totalSteps: 438, stepUnit: undefined });
});

test.each([
  ['a second writer', 20, 0],
  ['a resume', 90, 1],
])('counts the restarts of %s', async (_, sec, restarts) => {
  const again = rows(2, (n) => ({ step: n + 1, timestamp: START + sec + 10 * (n - 1) }));
  const text = [...rows(3, (n) => ({ step: n, timestamp: START + 10 * n })), ...again].join('');
  expect((await verdictOf(logdir({ 'log.jsonl': text }))).restarts).toBe(restarts);
});

test('skips a row of totals', async () => {
  const text = 'timestamp,step,loss\n2026-03-14 10:00:00,10,2.5\n2026-03-14 10:00:10,20,1.5\nTotal,30,4\n';
  expect(await verdictOf(logdir({ 'm.csv': text }))).toMatchObject({ step: 20, loss: 1.5 });
});

test('takes a last line once the file is still, and reads again if it grows', async () => {
  const folder = logdir({ 'm.csv': 'step,loss\n1,2.5\n2,0.6' });
  const watched = await attach(folder);
  expect(verdictNow(watched).loss).toBe(2.5);
  expect(verdictNow(await watched.poll(700)).loss).toBe(0.6);
  appendFileSync(join(folder, 'm.csv'), '25\n3,0.5\n');
  expect((await watched.settle()).points('loss').flat()).toEqual([1, 2.5, 2, 0.625, 3, 0.5]);
});

test('says epoch where a table counts only epochs', async () => {
  const verdict = await verdictOfRows(9, (n) => ({ epoch: n, time: 30 * n }));
  const text = checkText({ verdict, judgement: { isOk: true, thresholds: [] } } as never, START);
  expect(text).toMatch(/epoch 9.*30\.0 s\/epoch/s);
});

test('a newer data set does not take the verdict from a job', async () => {
  const folder = logdir({
    'run/log.jsonl': rows(5, (n) => ({ step: n })).join(''),
    'data/sales.csv': 'step,amount\n700,3.5\n800,4.5\n900,1.5\n',
  });
  writtenAt(join(folder, 'run'), Date.now() / 1000 - 7200);
  expect((await verdictOf(folder)).step).toBe(5);
});

test('names the nearest tags when a flag names none', async () => {
  const { logs, nowSec } = await attach(logdir({ 'm.csv': 'step,lr,train_loss\n1,0.1,2\n' }));
  const engine = new Engine(logs, { job: { tags: { loss: 'train/los' } } });
  expect(engine.unknownTags(engine.chooseJob(nowSec))).toEqual([
    { file: '--loss-tag', message: 'the job has no tag "train/los"; nearest: "train_loss", "lr"' },
  ]);
});
