import { expect, test } from 'vitest';
import { verdictOnRanks, whyNotJudged } from './jobs.ts';

/** Every rank's step takes a second: one that is early waits in the backward pass. */
const rankWith = (dataSec, forwardSec, rest = {}) => ({
  parts: { data_loading: dataSec, model_forward: forwardSec, model_backward: 1 - dataSec - forwardSec },
  ...rest,
});
const [quick, slow] = [rankWith(0.01, 0.2), rankWith(0.01, 0.6)];
const inStage = (stage, rank) => ({ ...rank, settings: { pipeline_parallel_size: 2, pp_rank: stage } });

test.each([
  ['model_forward', slow],
  ['data_loading', rankWith(0.41, 0.2)],
])('the straggler is the rank that waits least, and its %s is blamed', async (part, late) => {
  const { findings } = await verdictOnRanks([{ ...quick, logsLoss: true }, quick, late, quick]);
  expect(findings).toMatchObject([
    { code: 'straggler', rank: 2, evidence: expect.stringContaining(`its ${part} takes 400 ms longer`) },
  ]);
});

test('a rank that waits longer than the rest is no straggler', async () => {
  expect((await verdictOnRanks([slow, slow, quick, slow])).findings).toEqual([]);
});

test('ranks are compared within their pipeline stage', async () => {
  const stages = (...last) => [inStage(0, quick), inStage(0, quick), ...last.map((rank) => inStage(1, rank))];
  expect((await verdictOnRanks(stages(slow, slow))).findings).toEqual([]);
  expect((await verdictOnRanks(stages(quick, slow))).findings).toMatchObject([{ code: 'straggler', rank: 3 }]);
});

test.each([
  ['its settings', { settings: { pipeline_parallel_size: 2 } }],
  ['a loss that only the last rank logs', { logsLoss: true }],
  ['its spans', { parts: { model_forward: 0.6, model_backward: 0.3, recv_forward: 0.1 } }],
])('a pipeline known only by %s is not judged', async (_, sign) => {
  const verdict = await verdictOnRanks([
    { ...quick, settings: sign.settings },
    { ...slow, ...sign },
  ]);
  expect(verdict.findings).toEqual([]);
  expect(whyNotJudged(verdict, 'straggler')).toMatch(/wait unequally by design/);
});
