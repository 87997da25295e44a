import { expect, test } from 'vitest';
import { CurvePace } from '../../src/ui/curve-pace.ts';

const snapshotAt = (lastDataSec, more = {}) => ({ serial: 1, job: { key: 'a', lastDataSec }, ...more });

/** The curve that a frame shows, named after the data it was drawn from. */
const shown = (pace, snapshot, nowMs) => pace.forFrame(snapshot, nowMs)('loss', () => [snapshot.job.lastDataSec])[0];

test('the curves of a busy job move every two seconds, and catch up when it goes quiet', () => {
  const pace = new CurvePace();
  const frames = [0, 0.5, 1, 1.5, 2, 2.5].map((sec) => shown(pace, snapshotAt(sec), 1000 * sec));
  expect(frames).toEqual([0, 0, 0, 0, 2, 2]);
  expect(pace.isBehind).toBe(true);
  expect(shown(pace, snapshotAt(2.5), 4000)).toBe(2.5);
  expect(pace.isBehind).toBe(false);
});

test('the curves of a slow job move with its numbers, whenever the clocks were last drawn', () => {
  const pace = new CurvePace();
  for (const nowMs of [0, 2000, 4000]) shown(pace, snapshotAt(0), nowMs);
  expect(shown(pace, snapshotAt(4.1), 4100)).toBe(4.1);
});

test.each([
  ['another request', { serial: 2 }],
  ['another job', { job: { key: 'b', lastDataSec: 1 } }],
  ['a finding', { verdict: { state: 'running', findings: [{}] } }],
  ['loading', { loading: {} }],
])('%s is drawn at once', (_, change) => {
  const pace = new CurvePace();
  shown(pace, snapshotAt(0), 0);
  expect(shown(pace, snapshotAt(1, change), 100)).toBe(1);
});

test('a key is answered with fresh curves', () => {
  const pace = new CurvePace();
  shown(pace, snapshotAt(0), 0);
  pace.release();
  expect(shown(pace, snapshotAt(1), 100)).toBe(1);
});
