import { describe, expect, test } from 'vitest';
import { NOW_SEC } from '../support/clock.ts';
import { Cluster, GIB, rankTraces } from '../support/clusters.ts';
import { tempFolder } from '../support/folders.ts';
import { codesOf, verdictOf, writtenAt } from '../support/verdicts.ts';
import { falling, finding, verdictOnScalars } from './jobs.ts';

const noisy = (level, random) => level * random.factor(0.01);
const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
const range = (from, to) => Array.from({ length: to - from + 1 }, (_, at) => from + at);

/** One file, in which each attempt logs the steps `from` to `to`, a second apart. */
function verdictOnAttempts(attempts, lossAt, options = {}) {
  const rows = attempts.flatMap(([from, to], attempt) =>
    range(from, to).map((step) => ({ step, loss: lossAt(step, attempt) })),
  );
  const dated = rows.map((row, at) => ({ ...row, timestamp: NOW_SEC - rows.length + at }));
  return verdictOf(tempFolder({ 'metrics.jsonl': jsonLines(dated) }), options);
}

describe('not_learning', () => {
  test.each([
    ['a loss of 0', () => ({ loss: 0, grad_norm: 0 }), 1, 'loss has been exactly 0 from the start'],
    ['a loss that freezes', (step) => ({ loss: step < 200 ? falling(step) : 1.8 }), 200, 'since step 200'],
    ['a rate of 0', (_, random) => ({ loss: noisy(2, random), lr: 0 }), 1, 'the learning rate has been 0'],
    ['no gradient', (_, random) => ({ loss: noisy(2, random), grad_norm: 0 }), 1, 'grad_norm has been exactly 0'],
    ['a loss that never moves', (_, random) => ({ loss: noisy(2, random) }), 1, 'within its noise'],
  ])('%s is named', async (_, values, step, words) => {
    expect((await verdictOnScalars(400, values)).findings).toMatchObject([
      finding('not_learning', 'warning', step, words),
    ]);
  });

  test.each([
    ['a plateau after progress', (step, random) => ({ loss: noisy(falling(Math.min(step, 50)), random) })],
    ['a loss rounded to 0', (step) => ({ loss: Number(Math.exp(-step / 20).toFixed(3)) })],
    ['a loss of 0 with a gradient', (_, random) => ({ loss: 0, grad_norm: noisy(1, random) })],
    ['zeros beside a falling loss', (step) => ({ loss: falling(step), lr: 0, grad_norm: 0 })],
    ["a diffusion model's noise", (_, random) => ({ loss: 0.1 * random.factor(0.6) })],
  ])('%s is healthy', async (_, values) => {
    expect(codesOf(await verdictOnScalars(400, values))).toEqual([]);
  });
});

describe('overfitting', () => {
  const overfit =
    (rise, others = () => ({})) =>
    (step) => ({
      loss: falling(step),
      ...(step % 20 === 0 && {
        val_loss: step < 100 ? 3 - step / 100 : 2 + (rise * (step - 100)) / 150,
        ...others(step),
      }),
    });

  test('gives the best step, and the nearest of all the checkpoints', async () => {
    const saved = Object.fromEntries([30, 90, 200, 300, 350, 400].map((step) => [`checkpoint-${step}/a.bin`, 'x']));
    expect((await verdictOnScalars(400, overfit(0.5), saved)).findings).toMatchObject([
      { ...finding('overfitting', 'warning', 100, 'risen 50%'), action: expect.stringContaining('checkpoint-90.') },
    ]);
  });

  test('names the learning rate only if the loss has multiplied', async () => {
    const adviceOn = async (rise) => (await verdictOnScalars(400, overfit(rise))).findings[0].action;
    expect(await adviceOn(5)).toContain('learning rate');
    expect(await adviceOn(0.5)).not.toContain('learning rate');
  });

  test.each([
    ['a slight rise', overfit(0.1)],
    ['a rise while the accuracy improves', overfit(0.5, (step) => ({ val_acc: step / 500 }))],
  ])('%s is information', async (_, values) => {
    expect(codesOf(await verdictOnScalars(400, values))).toEqual(['overfitting info']);
  });
});

test('a collapse of the reward names what changed with it', async () => {
  const verdict = await verdictOnScalars(200, (step, random) => ({
    'critic/score/mean': step > 150 ? 0.01 : noisy(0.2 + step / 500, random),
    'actor/kl_loss': step > 150 ? 8 : 0.02,
  }));
  expect(verdict.findings).toMatchObject([finding('reward_collapse', 'warning', 151, 'actor/kl_loss went from')]);
  expect(verdict.loss).toBeUndefined();
});

// biome-ignore format: one row per case
test.each([
  ['stays up', () => 1.4, ['resume_jump warning']],
  ['comes back', (step) => (step < 230 ? 1.3 : 1), ['resume_jump info']],
  ['is slight', () => 1.03, []],
])('a jump at a resume that %s', async (_, factorAt, codes) => {
  const lossAt = (step, attempt) => falling(step) * (attempt === 1 ? factorAt(step) : 1);
  expect(codesOf(await verdictOnAttempts([[1, 220], [201, 300]], lossAt))).toEqual(codes);
});

describe('restart_loop', () => {
  const fourTimes = Array(4).fill([1, 60]);

  test('attempts from the first step are restarts', async () => {
    const verdict = await verdictOnAttempts(fourTimes, falling, { totalSteps: 5000 });
    expect(verdict.restarts).toBe(3);
    expect(verdict.findings).toMatchObject([finding('restart_loop', 'warning', 1, 'not got past step 60, losing 180')]);
  });

  test('steps counted anew in each epoch are not', async () => {
    const verdict = await verdictOnAttempts(fourTimes, (step, epoch) => falling(step + 60 * epoch), {
      totalSteps: 5000,
    });
    expect([verdict.restarts, codesOf(verdict)]).toEqual([0, []]);
  });

  test.each([
    ['a job that has got further', [...fourTimes, [1, 200]], 5000],
    ['folds that each run to their end', [...fourTimes, [1, 30]], 60],
    [
      'a new training after a long one',
      [
        [1, 900],
        [1, 12],
      ],
      5000,
    ],
  ])('%s is no alarm', async (_, attempts, totalSteps) => {
    expect(codesOf(await verdictOnAttempts(attempts, falling, { totalSteps }))).toEqual([]);
  });
});

describe('host_memory', () => {
  /** Ten minutes in which the use grows by 1 GiB a minute, to 95 of 100. */
  async function shortage(hostWith, totalSteps = 1000) {
    const readings = range(0, 300).map((at) => ({
      time_sec: NOW_SEC - 601 + 2 * at,
      gpus: [],
      host: hostWith((85 + at / 30) * GIB, 100 * GIB),
    }));
    const probe = jsonLines([{ trainwatch_probe: 1, name: 'n1', hostname: 'n1', interval_sec: 2 }, ...readings]);
    const files = { ...rankTraces(NOW_SEC - 1, { totalSteps }), 'n1.probe.jsonl': probe };
    return (await Cluster.of(files, NOW_SEC - 1)).finding('host_memory')?.evidence;
  }
  const ram = (used, total) => ({ memory_used_bytes: used, memory_total_bytes: total });
  const cgroup = (cacheOf) => (used, limit) => ({
    cgroup: { memory_used_bytes: used, memory_cache_bytes: cacheOf(used), memory_limit_bytes: limit },
  });

  test.each([
    ['RAM', ram],
    ["the job's memory allowance", cgroup(() => 0)],
    ['shared memory', (used, total) => ({ shared_memory_used_bytes: used, shared_memory_total_bytes: total })],
  ])('says when %s runs out', async (name, hostWith) => {
    expect(await shortage(hostWith)).toMatch(new RegExp(`^${name} on n1 will run out in about (5m|4m ?59)`));
  });

  test('is quiet if the job ends first, or the growth may be page cache', async () => {
    expect(await shortage(ram, 200)).toBeUndefined();
    expect(await shortage(cgroup((used) => used - 60 * GIB))).toBeUndefined();
    expect(await shortage(cgroup(() => undefined))).toBeUndefined();
  });
});

describe('the ETA during a batch ramp', () => {
  const batchAt = (seen) => Math.min(128, 32 + 32 * Math.floor(seen / 3200));
  const steps = [];
  for (let seen = 0; steps.length < 1000; seen += batchAt(seen))
    steps.push({
      step: steps.length + 1,
      batch: batchAt(seen),
      seen: seen + batchAt(seen),
      sec: 0.5 + batchAt(seen) / 32,
    });

  function verdictWith(settings) {
    const lines = steps
      .slice(0, 145)
      .map(
        ({ step, batch, seen, sec }) =>
          ` iteration ${step}/ 1000 | consumed samples: ${seen} | elapsed time per iteration (ms): ${1000 * sec} | global batch size: ${batch} | lm loss: ${falling(step)} |`,
      );
    const header = [
      '------------------------ arguments ------------------------',
      ...settings,
      '-------------------- end of arguments ---------------------',
    ];
    return verdictOf(writtenAt(tempFolder({ 'train.log': [...header, ...lines, ''].join('\n') }), NOW_SEC));
  }

  test('follows the schedule in the settings', async () => {
    const verdict = await verdictWith([
      '  global_batch_size ....... 128',
      "  rampup_batch_size ....... ['32', '32', '9600']",
    ]);
    expect(verdict.etaSec / steps.slice(145).reduce((total, { sec }) => total + sec, 0)).toBeCloseTo(1, 2);
  });

  test('is provisional without one', async () => {
    expect(await verdictWith([])).toMatchObject({ speed: { isSteady: true }, isEtaProvisional: true });
  });
});
