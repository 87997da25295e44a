import { expect, test } from 'vitest';
import { compilePattern } from '../../src/formats/console/pattern.ts';
import { iteration, readLog } from './console-support.ts';

const read = (lines, ...patterns) => readLog(lines, { name: 'notes.txt', patterns });

test('groups give the axis, total, time and tags, once for all ranks', async () => {
  const line = '2026-01-01T00:00:00Z, e2 step 1,200/5000 loss nan, acc 95%';
  const log = await read(
    ['hello', `0: ${line}`, `1: ${line}`],
    String.raw`^(?P<time>\S+), e(?<epoch>\d+) step (?P<step>\S+)/(?<total_steps>\d+) loss (?<loss>\S+) acc (?<acc>\S+)`,
  );
  expect(log.tags).toEqual(['acc', 'epoch', 'loss']);
  expect(log.points('acc')).toEqual([[1200, 95]]);
  expect(log.points('loss')).toEqual([[1200, Number.NaN]]);
  expect(log.firstWallSec('loss')).toBe(Date.UTC(2026, 0, 1) / 1000);
  expect(log.facts).toEqual({
    step: 1200,
    totalSteps: 5000,
    lineUses: [expect.objectContaining({ role: 'pattern', line })],
  });
});

test('an epoch alone is the axis, and each pattern without one counts its own matches', async () => {
  const log = await read(['e3 a=1', 'e3 a=2', 'B=5', 'b=6'], 'e(?<epoch>.) a=(?<a>.)', '(?i)b=(?<b>.)');
  expect(log.steps('a')).toEqual([3, 3]);
  expect(log.steps('b')).toEqual([1, 2]);
});

test('a known line is not counted twice', async () => {
  const log = await read(["{'loss': 0.5, 'epoch': 1}", iteration(1)], "'loss': (?<loss>[0-9.]+)");
  expect(log.points('loss')).toHaveLength(1);
});

test('a group that holds no number is reported once', async () => {
  const log = await read(['loss 0,5', 'loss 0,4', 'loss N/A'], String.raw`loss (?<loss>\S+)`);
  expect(log.tags).toEqual([]);
  expect(log.stats.problems.map(({ message }) => message)).toEqual(["--pattern: '0,5' in group loss is not a number"]);
});

test('a very long line is not tried', async () => {
  const log = await read(['a=1', `${'x'.repeat(3000)} a=2`], 'a=(?<a>.)');
  expect(log.points('a')).toEqual([[1, 1]]);
  expect(log.file.note.message).toMatch(/longer than 2000/);
});

test('a bad expression is refused in one line', () => {
  expect(() => compilePattern('(?<a>\n')).toThrow(
    /^the pattern '\(\?<a> ' is not a regular expression: unterminated group$/,
  );
  expect(() => compilePattern('loss (.+)')).toThrow(/has no named group/);
});

test.each([
  ['s', ''],
  ['ms', '000'],
  ['µs', '000000'],
  ['ns', '000000000'],
])('a time group may count Unix %s', async (_, zeros) => {
  const log = await readLog([`at 1800000000${zeros} step 1 loss 0.5`], {
    patterns: ['at (?<time>\\d+) step (?<step>\\d+) loss (?<loss>\\S+)'],
  });
  expect(log.firstWallSec('loss')).toBe(1_800_000_000);
});
