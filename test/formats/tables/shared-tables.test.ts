import { expect, test } from 'vitest';
import { readWhole } from '../../support/format-properties.ts';
import { read } from './reading.ts';

const countsByRun = ({ stats }) =>
  Object.fromEntries(stats.runs.map(({ name, metrics }) => [name, metrics.map(({ count }) => count)]));

test('a rank that lags behind is no resume', async () => {
  const { series } = await read('m.csv', 'step,rank,loss\n1,0,9\n2,0,8\n3,0,7\n1,1,6\n4,0,5\n2,1,4\n');
  expect(series).toMatchObject({ loss: '1=9 2=8 3=7 4=5', 'loss (rank 1)': '1=6 2=4' });
});

test('a rank that resumes still drops its own points', async () => {
  const { series } = await read('m.csv', 'step,rank,loss\n1,0,9\n1,1,8\n2,0,7\n2,1,6\n3,0,5\n2,0,4\n');
  expect(series).toMatchObject({ loss: '1=9 2=4', 'loss (rank 1)': '1=8 2=6' });
});

test('folds are kept apart', async () => {
  const { series } = await read('m.csv', 'fold,epoch,loss\n0,1,9\n0,2,8\n1,1,7\n1,2,6\n');
  expect(series).toMatchObject({ loss: '1=9 2=8', 'loss (fold 1)': '1=7 2=6' });
});

test('a rank that changes from step to step is a measurement', async () => {
  const { series } = await read('m.csv', 'step,rank,loss\n1,64,9\n2,60,8\n3,51,7\n');
  expect(series).toEqual({ loss: '1=9 2=8 3=7', rank: '1=64 2=60 3=51' });
});

test.each([
  ['m.csv', 'run,step,loss\n7,1,9\n7,2,8\n7,3,7\n8,2,6\n7,4,5\n'],
  [
    'm.jsonl',
    [7, 7, 7, 8, 7].map((run, at) => `{"run": ${run}, "step": ${[1, 2, 3, 2, 4][at]}, "loss": 1}\n`).join(''),
  ],
])('each run of %s is one of its own, and the other files keep their run', async (name, contents) => {
  const watched = await readWhole(name, contents, { 'other.csv': 'step,loss\n1,1\n' });
  expect(countsByRun(watched)).toEqual({ '.': [1], 7: [4], 8: [1] });
});

test("a table with one run's id in every row belongs to its folder", async () => {
  expect(countsByRun(await readWhole('m.csv', 'run_id,step,loss\nabc,1,9\nabc,2,8\n'))).toEqual({ '.': [2] });
});
