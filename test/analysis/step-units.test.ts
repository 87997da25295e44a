import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { config, item, row, wandbLog } from '../formats/trackers/wandb-files.ts';
import { trainwatch } from '../support/cli.ts';
import { eventFile } from '../support/event-files.ts';
import { tempFolder } from '../support/folders.ts';
import { attach } from '../support/logs.ts';
import { verdictNow, verdictOf } from '../support/verdicts.ts';

const LOSSES = [0.9, 0.7, 0.6, 0.55];
const VALIDATION = [0.8, 0.5, 0.6, 0.7];
const lines = (count, lineAt) => Array.from({ length: count }, (_, at) => `${lineAt(at)}\n`).join('');

/** Of 6 epochs of 20 steps. */
const kerasEpoch = (at, validates = true) =>
  `Epoch ${at + 1}/6\n20/20 - 1s - 50ms/step - loss: ${LOSSES[at].toFixed(4)}${validates ? ` - val_loss: ${VALIDATION[at].toFixed(4)}` : ''}`;
const HISTORY = `epoch,loss,val_loss\n${lines(4, (at) => `${at},${LOSSES[at]},${VALIDATION[at]}`)}`;
const screenAtEnd = (logdir) => trainwatch([logdir, '--once', '--total-steps', '80']).stdout;
const IN_STEPS = {
  step: 80,
  totalSteps: 120,
  stepUnit: undefined,
  speed: { stepTimeSec: { mean: expect.closeTo(0.05) } },
};

test.each([
  ['a table', { 'history.csv': HISTORY }],
  [
    'an event file',
    { 'events.out.tfevents.1.node': eventFile({ from: 0, to: 3, values: (at) => ({ epoch_loss: LOSSES[at] }) }) },
  ],
])('a console that counts steps gives the figures, beside %s that counts epochs', async (_, files) => {
  const logdir = tempFolder({ ...files, 'train.log': lines(4, kerasEpoch) });
  expect(await verdictOf(logdir)).toMatchObject(IN_STEPS);
  expect(screenAtEnd(logdir)).toContain('best val_loss 0.5000 at step 40');
});

test('a best value that only the table holds is given no step', () => {
  const logdir = tempFolder({ 'history.csv': HISTORY, 'train.log': lines(4, (at) => kerasEpoch(at, false)) });
  expect(screenAtEnd(logdir)).toContain('best val_loss 0.5000, last 0.7000');
  expect(JSON.parse(trainwatch(['list', logdir, '--json']).stdout).jobs).toMatchObject([
    { best: 0.5, best_step: null },
  ]);
});

test('the unit changes once a log that lagged shows that it counts steps', async () => {
  const printed = (from) => (at) => `step ${from + at}/120 | loss ${(1 / (from + at)).toFixed(4)}`;
  const logdir = tempFolder({ 'history.csv': HISTORY, 'train.log': lines(6, printed(1)) });
  const watched = await attach(logdir);
  const verdict = () => watched.engine.verdictOn(watched.engine.chooseJob(watched.nowSec), watched.nowSec);
  expect(verdict().stepUnit).toBe('epoch');
  appendFileSync(join(logdir, 'train.log'), lines(74, printed(7)));
  await watched.poll();
  expect(verdict()).toMatchObject({ step: 80, totalSteps: 120, stepUnit: undefined });
});

test("a console's number of epochs is not the total of a job that counts steps", async () => {
  const logdir = tempFolder({
    'train.log': lines(4, (at) => `Epoch ${at + 1}/500 | loss ${LOSSES[at]}`),
    'events.out.tfevents.1.node': eventFile({ to: 80 }),
  });
  expect(await verdictOf(logdir)).toMatchObject({ step: 80, totalSteps: undefined, stepUnit: undefined });
});

test('a setting in steps is not the total of a job that counts epochs', async () => {
  const logdir = tempFolder({ 'history.csv': HISTORY, 'config.json': '{"max_steps": 120, "epochs": 6, "lr": 0.1}' });
  expect(verdictNow(await attach(logdir))).toMatchObject({ step: 3, totalSteps: 6, stepUnit: 'epoch' });
});

test.each([
  [32, { step: 31, totalSteps: 33 }],
  [33, { step: 31, totalSteps: 31, state: 'finished' }],
])('%i of the 33 log calls of a W&B run that validates after every 10 steps', async (calls, expected) => {
  const rows = Array.from({ length: calls }, (_, at) =>
    row(at, item([at % 11 === 10 ? 'val/loss' : 'train/loss'], 1 / (at + 1)), item(['epoch'], Math.floor(at / 11))),
  );
  const logdir = tempFolder({ 'run-a.wandb': wandbLog([config(item('epochs', 3)), ...rows]) });
  expect(await verdictOf(logdir)).toMatchObject(expected);
});

test('time is not split where each tick of the clock holds a validation', async () => {
  const printed = lines(30, (at) => {
    const time = `2026-01-05 10:00:0${Math.floor(at / 4)}`;
    const validation = at % 5 === 4 ? `\n${time} step ${at + 1} | val_loss 0.5000` : '';
    return `${time} step ${at + 1}/30 | loss ${(1 / (at + 1)).toFixed(4)}${validation}`;
  });
  const logdir = tempFolder({ 'train.log': printed });
  expect(await verdictOf(logdir)).toMatchObject({ speed: { includesValidation: true }, wallSplit: undefined });
  expect(trainwatch(['check', logdir]).stdout).toContain('too few timings to settle');
});
