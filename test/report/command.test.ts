import { join } from 'node:path';
import { expect, test } from 'vitest';
import { aggregatedSteps } from '../../src/analysis/cloudai/aggregation.ts';
import { trainwatch } from '../support/cli.ts';
import { eventFile, START_SEC } from '../support/event-files.ts';
import { CORPUS, expectedOf, tempFolder } from '../support/folders.ts';
import { EVENTS } from './reporting.ts';

const NEMO = join(CORPUS, 'cloudai-nemo/logs');

test.each(['cloudai-nemo', 'cloudai-megatron-restart', 'cloudai-megatron-bridge'])("%s is CloudAI's own", (name) => {
  const { report, report_config_inferred, report_aggregated_iterations } = expectedOf(name);
  const { stdout, stderr, status } = trainwatch(['report', join(CORPUS, name, 'logs'), ...report.args]);
  expect([status, stderr]).toEqual([0, '']);
  const { config, steps, aggregation, ...rest } = JSON.parse(stdout);
  expect(rest).toEqual({ schema_version: '1.0' });
  expect(config).toMatchObject({ ...report.config, ...report_config_inferred });
  expect(JSON.stringify(steps)).toBe(JSON.stringify(report.steps));
  expect(aggregatedSteps(steps, config).map(({ iteration }) => iteration)).toEqual(report_aggregated_iterations);
  expect(Object.keys(aggregation)).toEqual(Object.keys(report.aggregation));
  for (const [field, stats] of Object.entries(report.aggregation)) {
    expect(Object.keys(aggregation[field])).toEqual(['mean', 'min', 'max', 'std', 't99', 't95']);
    for (const [key, value] of Object.entries(stats))
      expect(Math.abs(aggregation[field][key] - value), `${field} ${key}`).toBeLessThan(1e-9 * stats.mean);
  }
});

test('the exclusions reach the config and the statistics, and a flag wins over --set', () => {
  const folder = tempFolder({ [EVENTS]: eventFile({ to: 10 }) });
  const flags = '--exclude-start-steps 0 --profiling-steps 3:8 --exclude-post-profiling-steps 1';
  const { stdout } = trainwatch(['report', folder, ...flags.split(' '), '--set', 'exclude_start_steps=2']);
  const { config, aggregation } = JSON.parse(stdout);
  expect(Object.values(config).slice(-5)).toEqual([true, 3, 8, 0, 1]);
  expect(aggregation.loss).toMatchObject({ min: 1, max: 10, mean: expect.closeTo(13 / 3) });
});

test('of several jobs it reports the most recently active and says so, and --run picks another', () => {
  const folder = tempFolder({
    [`new/${EVENTS}`]: eventFile({ to: 8, startSec: START_SEC - 1e8 }),
    [`old/${EVENTS}`]: eventFile({ to: 20, startSec: START_SEC - 2e8 }),
  });
  const newest = trainwatch(['report', folder]);
  expect(JSON.parse(newest.stdout).steps).toHaveLength(8);
  expect(newest.stderr).toContain('reporting new, the most recently active of 2 jobs');
  const picked = trainwatch(['report', folder, '--run', 'o*']);
  expect(JSON.parse(picked.stdout).steps).toHaveLength(20);
  expect(picked.stderr).not.toContain('most recently');
});

test.each([
  [[NEMO, '--set', 'num_node=2'], 'the nearest is num_nodes'],
  [[NEMO, '--set', 'world_size=7'], 'world_size 7 is no multiple'],
  [[NEMO, '--profiling-steps', '9:3'], 'the first and the last step'],
  [[NEMO, '--profiling-steps', '9'], 'the first and the last step'],
  [[NEMO, '--exclude-start-steps', '-1'], 'whole number'],
  [[NEMO, '--run', 'other'], 'the jobs are tb_logs/default/version_0'],
  [[join(NEMO, 'nemo_config.json')], 'no metrics or spans'],
])('%j is wrong usage', (args, message) => {
  expect(trainwatch(['report', ...args])).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});
