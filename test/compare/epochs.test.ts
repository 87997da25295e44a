import { expect, test } from 'vitest';
import { trainwatch } from '../support/cli.ts';
import { tempFolder } from '../support/folders.ts';

const LOSSES = [1.6, 1.1, 0.75, 0.5, 0.37, 0.25];
const table = (heading, first, pace = 1) =>
  tempFolder({
    'log.csv': `${heading},loss,val_acc,timestamp\n${LOSSES.map((loss, at) => `${first + at},${loss},${at / 10},${1_790_000_000 + pace * at}\n`).join('')}`,
  });
const compared = (...logdirs) => JSON.parse(trainwatch(['compare', ...logdirs, '--json']).stdout);

test.each([
  [0, 1, 6],
  [1, 0, 5],
])('epochs that count from %d are lined up with those that count from %d', (first, candidateFirst, step) => {
  const { loss, validation_metrics } = compared(table('epoch', first), table('epoch', candidateFirst));
  expect(loss).toMatchObject({ step, change: 0 });
  expect(validation_metrics).toMatchObject([{ step, baseline: 0.5, candidate: 0.5 }]);
});

test('epochs are not compared with steps', () => {
  const sides = [table('step', 1), table('epoch', 1, 20)];
  const reason = 'one job counts epochs, and the other steps';
  expect(compared(...sides)).toMatchObject({
    loss: { candidate: null, reason },
    speed: { outcome: null, reason },
    validation_metrics: [],
  });
  expect(trainwatch(['check', sides[1], '--baseline', sides[0]]).status).toBe(3);
});
