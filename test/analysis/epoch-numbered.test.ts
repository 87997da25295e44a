import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { JobAnalysis } from '../../src/analysis/job-analysis.ts';
import { Engine } from '../../src/engine/engine.ts';
import { trainwatch } from '../support/cli.ts';
import { eventFile, fileVersion, START_SEC, scalar, scalars } from '../support/event-files.ts';
import { tempFolder } from '../support/folders.ts';

const LOG = 'events.out.tfevents.1.node';
const VALIDATION = [0.9, 0.4, 0.5, 0.6];
const values = (step) => ({ 'Loss/train': 1 / step });

/** 50 steps of a second, and then a validation that is numbered `number`. */
const epochOf = (epoch, number = epoch) =>
  Buffer.concat([
    scalars({ from: 50 * epoch + 1, to: 50 * epoch + 50, startSec: START_SEC + 50 * epoch + 1, values }),
    scalar('Loss/val', number, VALIDATION[epoch], START_SEC + 50 * epoch + 50.5),
  ]);

function follow(logdir) {
  const engine = Engine.open({ logs: { logdirs: [logdir] } });
  const analysis = new JobAnalysis();
  let nowSec = Date.now() / 1000;
  return () => {
    nowSec += 10;
    engine.readAll(nowSec);
    const { points } = analysis
      .outline(engine.chooseJob(nowSec))
      .metrics.find(({ label }) => label.endsWith('Loss/val')).series;
    return Array.from({ length: points.length }, (_, at) => points.stepAt(at));
  };
}

test('a validation that is numbered by epoch is listed at its step, and exported as it was logged', () => {
  const logdir = tempFolder({
    [LOG]: Buffer.concat([fileVersion(START_SEC), ...[0, 1, 2, 3].map((at) => epochOf(at))]),
  });
  expect(JSON.parse(trainwatch(['list', logdir, '--json']).stdout).jobs).toMatchObject([{ best_step: 100 }]);
  expect(trainwatch(['export', logdir, '--tag', 'Loss/val']).stdout).toMatch(/Loss\/val,1,0\.4/);
});

test('one that also ran before the training is placed once a second point shows its numbering', () => {
  const logdir = tempFolder({
    [LOG]: Buffer.concat([
      fileVersion(START_SEC),
      scalar('Loss/val', 0, 2, START_SEC),
      scalars({ to: 1, startSec: START_SEC + 1, values }),
    ]),
  });
  const steps = follow(logdir);
  expect(steps()).toEqual([0]);
  appendFileSync(
    join(logdir, LOG),
    Buffer.concat([
      scalars({ from: 2, to: 50, startSec: START_SEC + 2, values }),
      scalar('Loss/val', 1, 1, START_SEC + 50.5),
    ]),
  );
  expect(steps()).toEqual([0, 50]);
  appendFileSync(join(logdir, LOG), epochOf(1, 2));
  expect(steps()).toEqual([0, 50, 100]);
});

test('a point that is read before the training steps that led to it is placed again', () => {
  const validation = [0, 1, 2].map((epoch) => scalar('Loss/val', epoch, 1, START_SEC + 50 * epoch + 49.5));
  const logdir = tempFolder({
    [`train/${LOG}`]: eventFile({ to: 120, values }),
    [`validation/${LOG}`]: Buffer.concat([fileVersion(START_SEC), ...validation]),
  });
  const steps = follow(logdir);
  expect(steps()).toEqual([50, 100, 120]);
  appendFileSync(join(logdir, 'train', LOG), scalars({ from: 121, to: 160, startSec: START_SEC + 120, values }));
  expect(steps()).toEqual([50, 100, 150]);
});

test('an evaluator that falls far behind the training keeps the steps of its checkpoints', () => {
  const validation = [20, 40, 60].map((step) => scalar('Loss/val', step, 1, START_SEC + 10 * step));
  const logdir = tempFolder({
    [`train/${LOG}`]: eventFile({ to: 700, values }),
    [`eval/${LOG}`]: Buffer.concat([fileVersion(START_SEC), ...validation]),
  });
  expect(follow(logdir)()).toEqual([20, 40, 60]);
});
