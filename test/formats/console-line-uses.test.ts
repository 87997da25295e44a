// What the user is told about how a console log was read.
import { expect, test } from 'vitest';
import { consolePane } from '../../src/ui/panes/console.ts';
import { trainwatch } from '../support/cli.ts';
import { tempFolder } from '../support/folders.ts';
import { attach } from '../support/logs.ts';
import { readLog } from './console-support.ts';

const LOG = 'iter 1: loss 2.5, lr 0.1\niter 2: loss 2.4, lr 0.1\nval loss 2.45\niter 3: loss 2.3, lr 0.1\n';
const folder = () => tempFolder({ 'job.log': LOG });

test('stats --verbose says which line was taken for what', () => {
  const { stdout } = trainwatch(['stats', '--verbose', folder()]);
  expect(stdout).toContain('training: step from "iter"; loss is "loss"; also lr\n    iter 3: loss 2.3, lr 0.1\n');
  expect(stdout).toMatch(/evaluation: .*\n {4}val loss 2.45\n.*--loss-tag.*--pattern/);
  const { files } = JSON.parse(trainwatch(['stats', '--verbose', '--json', folder()]).stdout);
  const line = 'iter 3: loss 2.3, lr 0.1';
  expect(files[0].lines[0]).toEqual({
    line,
    role: 'training',
    step_from: '"iter"',
    loss_tag: 'loss',
    tags: ['loss', 'lr'],
  });
});

test.each([2, 3, 6, 20])('the console pane says so too, within %i rows', async (height) => {
  const { facts } = await readLog(LOG);
  const console = { file: 'job.log', lines: LOG.trim().split('\n'), uses: facts.lineUses };
  const lines = consolePane({ console }, { title: 'console', width: 100, height, cursor: { index: Infinity } });
  expect(lines.length).toBeLessThanOrEqual(height);
  expect(lines.at(-1)).toBe('iter 3: loss 2.3, lr 0.1');
  expect(lines.join().includes('step from "iter"')).toBe(height > 2);
  expect(lines.join().includes('--pattern')).toBe(height === 20);
});

test.each([['stats', '--json'], ['check'], ['--once']])('%s names a pattern that matches nothing', (...command) => {
  const { stdout, stderr } = trainwatch([...command, folder(), '--pattern', 'cost (?<cost>.+)']);
  expect(stdout + stderr).toContain("--pattern: no line of any log matches 'cost (?<cost>.+)'");
});

test('a pattern need match only one log', async () => {
  const { logs } = await attach(tempFolder({ 'a.log': 'x=1\n', 'b.log': 'y=1\n' }), { patterns: ['x=(?P<x>.)'] });
  expect(logs.unmatchedPatterns).toEqual([]);
});

test.each([
  ['durations', [0.5, 0.4, 0.6, 0.3, 0.5, 0.4], true],
  ['one duration', [0.5, 0.5, 0.5, 0.5, 0.5, 0.5], true],
  ['whole seconds', [0, 0, 0, 1, 1, 1], false],
  ['times within an epoch', [1.5, 2.5, 3.5, 4.5, 1.5, 2.5, 3.5, 4.5, 1.5], false],
])('a time group that holds %s', async (_, times, isReported) => {
  const lines = times.map((time, at) => `${at} ${time} 2.5`);
  const { stats, tags } = await readLog(lines, { patterns: ['(?<step>\\d+) (?<time>\\S+) (?<loss>\\S+)'] });
  expect(stats.problems.map(({ message }) => message.includes('group time holds no times'))).toEqual(
    isReported ? [true] : [],
  );
  expect(tags.includes('time')).toBe(isReported);
});
