import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { trainwatch } from '../support/cli.ts';
import { ROOT, tempFolder } from '../support/folders.ts';
import { attach } from '../support/logs.ts';
import { Screen } from '../support/screens.ts';
import { jobFiles, jobFolder } from './jobs.ts';

const SWEEP = join(ROOT, 'test/fixtures/sweep');
const listed = (...args) => JSON.parse(trainwatch(['list', '--json', ...args]).stdout);
const namesOf = ({ jobs }) => jobs.map(({ job }) => job);

describe('list', () => {
  test('ranks a real sweep by its validation loss, as the dashboard does', async () => {
    const sweep = listed(SWEEP);
    expect([sweep.by, namesOf(sweep)[0], namesOf(sweep).at(-1)]).toEqual(['val/loss', 'lr_0.001', 'lr_1']);
    expect(sweep.jobs[0].hyperparameters).toEqual({ lr: 0.001 });
    const screen = new Screen(await attach(SWEEP)).press('r');
    while (screen.snapshot.runs.pending > 0) screen.press('down', 'up');
    expect(screen.snapshot.runs.rows.map(({ name }) => name)).toEqual(namesOf(sweep));
  });

  test('is not won by one lucky batch', () => {
    const logdir = tempFolder({
      ...jobFiles({ folder: 'lucky', loss: (step) => (step === 200 ? 0.01 : 3) }),
      ...jobFiles({ folder: 'steady', loss: () => 2 }),
    });
    expect(listed(logdir)).toMatchObject({ smoothed: true, jobs: [{ job: 'steady', best: 2 }, { job: 'lucky' }] });
  });

  test('--by goes the way that the name says, and a job without the tag comes last', () => {
    const logdir = tempFolder({
      'a/metrics.csv': 'step,val_loss,val_acc\n1,1,0.5\n2,2,0.6\n',
      'b/metrics.csv': 'step,eval/loss,val_acc\n1,0.5,0.9\n2,4,0.7\n',
      '0/metrics.csv': 'step,loss\n1,0.1\n2,0.1\n',
    });
    expect(namesOf(listed(logdir))).toEqual(['b', 'a', '0']);
    expect(listed(logdir, '--by', 'val_acc').jobs).toMatchObject([
      { job: 'b', best: 0.9, best_step: 1, last: 0.7 },
      { job: 'a' },
      { job: '0', best: null },
    ]);
    expect(namesOf(listed(logdir, '--by', 'val_acc', '--best', 'lowest'))).toEqual(['a', 'b', '0']);
    expect(trainwatch(['list', logdir, '--by', 'acc'])).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining('nearest: "val_acc"'),
    });
  });

  test('groups the jobs that differ only by seed', async () => {
    const member = ([name, lr, seed, loss]) => [
      [`${name}/metrics.csv`, `step,val_loss\n1,9\n2,${loss}\n`],
      [`${name}/hparams.yaml`, `lr: ${lr}\nseed: ${seed}\n`],
    ];
    const members = [
      ['a', 1, 1, 1],
      ['b', 1, 2, 7],
      ['c', 2, 1, 2],
      ['d', 2, 2, 4],
    ];
    const logdir = tempFolder({
      ...Object.fromEntries(members.flatMap(member)),
      'unseeded/metrics.csv': 'step,val_loss\n1,9\n',
    });
    expect(listed(logdir).groups).toEqual([
      { jobs: ['c', 'd'], mean: 3, std: 1, hyperparameters: { lr: 2 } },
      { jobs: ['a', 'b'], mean: 4, std: 3, hyperparameters: { lr: 1 } },
    ]);
    expect(new Screen(await attach(logdir)).press('r').text).toMatch(/ a .* 4 ± 3 \(2\)/);
  });

  test('says when the steps are epochs', async () => {
    const lines = [1, 2, 3, 4, 5, 6].map((epoch) => `Epoch ${epoch}/6 train loss: ${1 / epoch}\n`).join('');
    const logdir = tempFolder({ 'a/train.log': lines });
    expect(trainwatch(['list', logdir]).stdout).toMatch(/state +epoch +best +at epoch/);
    expect(new Screen(await attach(logdir)).press('r').text).toMatch(/state +epoch +per epoch/);
  });

  test('--markdown keeps text from logs as text, and shows no secret', () => {
    const logdir = tempFolder({
      ...jobFiles({ folder: 'a', hparams: 'note: "<b>|[x](y)"\nhub_token: first\n' }),
      ...jobFiles({ folder: 'b', hparams: 'note: plain\nhub_token: second\n' }),
    });
    const { stdout } = trainwatch(['list', logdir, '--markdown']);
    expect(stdout).toContain(String.raw`| \<b\>\|\[x\](y) |`);
    expect(stdout + trainwatch(['stats', logdir, '--json']).stdout).not.toMatch(/"first"|\bsecond\b/);
  });
});

describe('validation beside a baseline', () => {
  const validated = (loss, every = 50) =>
    jobFolder({ more: (step) => (step % every ? {} : { 'val/loss': loss, 'val/acc': 1 / loss, 'val/runtime': 3 }) });

  test.each([
    ['26 times worse', 26, 50, 1],
    ['26 times worse at its only point', 26, 300, 1],
    ['a fifth worse', 1.2, 50, 1],
    ['a fifth worse at its only point', 1.2, 300, 0],
    ['the same', 1, 50, 0],
  ])('check --baseline with a validation loss that is %s', (_, loss, every, status) =>
    expect(trainwatch(['check', validated(loss, every), '--baseline', validated(1, every)]).status).toBe(status),
  );

  test('compare shows the other validation metrics', () => {
    const sides = [validated(1), validated(2)];
    expect(trainwatch(['compare', ...sides]).stdout).toMatch(/val\/acc at step 300 +1 +0\.5000 +50% lower/);
    expect(JSON.parse(trainwatch(['compare', '--json', ...sides]).stdout).validation_metrics).toEqual([
      { metric: 'val/acc', step: 300, baseline: 1, candidate: 0.5, change: -0.5 },
    ]);
  });
});
