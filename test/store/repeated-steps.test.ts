import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { listOf, logged, TestRun } from './fixtures.ts';
import { filesOf, histories } from './histories.ts';
import { naiveLivePoints } from './naive-rules.ts';

/** The live points as "step@wall time". */
const live = (run, tag = 'loss') =>
  listOf(run.series(tag).points)
    .map(([step, wallSec]) => `${step}@${wallSec}`)
    .join(' ');

const withAccuracy = (steps, startSec) => [...logged(steps, startSec), ...logged(steps, startSec, 'accuracy')];

describe('R1: a resume', () => {
  test('within a file drops the earlier points from its step on', () => {
    const run = new TestRun().write('a', logged([1, 2, 3, 4, 3, 4], 10));
    expect(live(run)).toBe('1@10 2@11 3@14 4@15');
    expect(run.series().superseded).toBe(2);
    expect(run.series().restarts).toEqual([{ index: 2, step: 3, wallSec: 14, stepBefore: 4, wallSecBefore: 13 }]);
    expect(run.series().allPoints().length).toBe(6);
  });

  test('in a later file goes by wall time, not by name', () => {
    expect(live(new TestRun().write('b', logged([1, 2, 3, 4], 10)).write('a', logged([3], 50)))).toBe('1@10 2@11 3@50');
  });

  test('in a later file may start over from the first step', () => {
    expect(live(new TestRun().write('a', logged([1, 2, 3], 10)).write('b', logged([1], 50)))).toBe('1@50');
  });

  test('is undone when its file is deleted', () => {
    const run = new TestRun().write('a', logged([1, 2, 3], 10)).write('b', logged([2], 50));
    expect(live(run)).toBe('1@10 2@50');
    run.store.remove({ path: '/run/b' });
    expect(live(run)).toBe('1@10 2@11 3@12');
  });
});

test.each([[[1, 2, 2, 2, 3]], [[1, 2, 3, 1, 2]], [[5, 6, 7, 0, 1]]])(
  'R2: steps %j of one file are all kept',
  (steps) => {
    const series = new TestRun().write('a', logged(steps, 10)).series();
    expect(listOf(series.points).map(([step]) => step)).toEqual(steps);
    expect(series.restarts).toEqual([]);
  },
);

describe('R3: concurrent writers', () => {
  test('keep the latest value of each step', () => {
    const run = new TestRun().write('a', logged([1, 2, 3, 4], 10)).write('b', logged([1, 3, 5], 10.5));
    expect(live(run)).toBe('1@10.5 2@11 3@12 4@13 5@12.5');
    expect(run.series().superseded).toBe(2);
    expect(run.series().restarts).toEqual([]);
  });

  test.each([
    [1, 2],
    [2, 1],
  ])('settle a tie of %d and %d the same way', (first, second) => {
    const point = (value) => [{ step: 1, wallSec: 10, value }];
    expect(listOf(new TestRun().write('a', point(first)).write('b', point(second)).series().points)).toEqual([
      [1, 10, 2],
    ]);
  });
});

describe('a purge', () => {
  const ranks = () => new TestRun().write('a', logged([1, 2, 3], 10)).write('b', logged([1, 2, 3], 10.5));

  test('drops every tag of the earlier files before any new point comes', () => {
    const run = new TestRun().write('a', withAccuracy([1, 2, 3], 10)).write('b', [{ purge: 2, wallSec: 50 }]);
    expect([live(run), live(run, 'accuracy')]).toEqual(['1@10', '1@10']);
  });

  test('within a file overrides R2', () => {
    const entries = [...logged([1, 2, 3], 10), { purge: 1, wallSec: 20 }, ...logged([1], 21)];
    expect(live(new TestRun().write('a', entries))).toBe('1@21');
  });

  test('may void all that concurrent writers wrote, and the restart still knows how far they got', () => {
    const run = ranks().write('c', [{ purge: 0, wallSec: 50 }, ...logged([1], 51)]);
    expect(live(run)).toBe('1@51');
    expect(run.series().restarts).toEqual([{ index: 0, step: 1, wallSec: 51, stepBefore: 3, wallSecBefore: 12.5 }]);
  });

  test('by the concurrent writers themselves may leave nothing to resume from', () => {
    const purge = [{ purge: 0, wallSec: 20 }];
    expect(
      live(
        ranks()
          .write('a', purge)
          .write('b', purge)
          .write('c', logged([1], 50)),
      ),
    ).toBe('1@50');
  });
});

describe('a later file that only evaluates', () => {
  test.each([[[2]], [[3, 2]]])('at steps %j drops nothing and is no restart', (steps) => {
    const run = new TestRun().write('a', withAccuracy([1, 2, 3, 4], 10)).write('b', logged(steps, 50, 'accuracy'));
    expect(listOf(run.series('accuracy').points).map(([step]) => step)).toEqual([1, 2, 3, 4, ...steps]);
    expect(run.series('accuracy').restarts).toEqual([]);
  });

  test('becomes a resume with its first training loss', () => {
    const run = new TestRun().write('a', withAccuracy([1, 2, 3], 10)).write('b', logged([2], 50, 'accuracy'));
    expect(live(run, 'accuracy')).toBe('1@10 2@11 3@12 2@50');
    expect(live(run.write('b', logged([3], 51)), 'accuracy')).toBe('1@10 2@50');
  });
});

describe('however several files grow', () => {
  const stateOf = (series) =>
    series && { points: listOf(series.points), restarts: series.restarts, superseded: series.superseded };

  function afterEachPiece(check) {
    const property = fc.property(histories, (pieces) => {
      const run = new TestRun();
      for (const [at, [name, entries]] of pieces.entries())
        check(run.write(name, entries), filesOf(pieces.slice(0, at + 1)));
    });
    fc.assert(property, { seed: 3, numRuns: 300 });
  }

  test('the series equal those of a fresh attach', () =>
    afterEachPiece((run, files) => {
      const fresh = new TestRun();
      for (const [name, entries] of [...files].reverse()) fresh.write(name, entries);
      for (const tag of ['loss', 'accuracy']) expect(stateOf(run.series(tag))).toEqual(stateOf(fresh.series(tag)));
    }));

  test('the live points are those that the rules give', () =>
    afterEachPiece((run, files) => {
      for (const tag of ['loss', 'accuracy']) {
        expect(stateOf(run.series(tag))?.points ?? []).toEqual(naiveLivePoints([...files.values()], tag));
      }
    }));
});
