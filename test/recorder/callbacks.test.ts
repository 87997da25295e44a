import { expect, test } from 'vitest';
import {
  CallbackNode,
  CallbackScope,
  CallbackWrapper,
  MetricCallback,
  ProfilerCallback,
  runStages,
  SpanCallback,
} from '../../src/recorder/index.ts';
import { recordInMemory } from './recording.ts';
import { closedPaths } from './trace-reading.ts';

const PARTS = ['Stage', 'Epoch', 'Loader', 'Batch'];
const HOOKS = [...PARTS.flatMap((part) => [`on${part}Start`, `on${part}End`]), 'onException'];

const stageWith = (callbacks, more = {}) => ({
  name: 'a',
  loaders: { train: [1] },
  handleBatch() {},
  callbacks,
  ...more,
});
const noting = (calls) => ({
  order: 0,
  ...Object.fromEntries(HOOKS.map((hook) => [hook, async () => calls.push(hook)])),
});

/** The labels of the callbacks that ran at the end of each stage. Each is given as `[order, fields, label]`. */
async function namesCalled(stages, rank = -1) {
  const calls = {};
  const made = stages.map(({ migrateFromPreviousStage, ...specs }, index) => {
    calls[index] = [];
    const callbacks = Object.entries(specs).map(([name, [order, fields, label = name]]) => [
      name,
      { order, ...fields, onStageEnd: ({ stage }) => calls[stage].push(label) },
    ]);
    return stageWith(Object.fromEntries(callbacks), { name: String(index), migrateFromPreviousStage });
  });
  await runStages(made, { rank });
  return Object.values(calls).map((labels) => labels.join(' '));
}

test('hooks nest as stage, epoch, loader and batch', async () => {
  const calls = [];
  await runStages([stageWith({ a: noting(calls) }, { handleBatch: () => calls.push('work') })]);
  expect(calls).toEqual([
    ...PARTS.map((part) => `on${part}Start`),
    'work',
    ...PARTS.toReversed().map((part) => `on${part}End`),
  ]);
});

test('end hooks too run in ascending order, and ties as listed', async () => {
  expect(await namesCalled([{ late: [200], b: [42], a: [42], early: [0] }])).toEqual(['early b a late']);
});

test.each([
  [-1, 'all master worker'],
  [0, 'all master'],
  [1, 'all worker'],
])('rank %i runs %s', async (rank, names) => {
  const stage = { all: [0], master: [1, { node: CallbackNode.Master }], worker: [2, { node: CallbackNode.Worker }] };
  expect(await namesCalled([stage], rank)).toEqual([names]);
});

test("a callback of the experiment's scope is carried on, in place of its namesake", async () => {
  const stages = [
    { kept: [5, { scope: CallbackScope.Experiment }], local: [1] },
    { kept: [0, {}, 'namesake'], other: [2] },
    {},
    { fresh: [0], migrateFromPreviousStage: false },
  ];
  expect(await namesCalled(stages)).toEqual(['local kept', 'other kept', 'kept', 'fresh']);
});

test('an error reaches every onException and then the caller, and no end hook runs', async () => {
  const [calls, error] = [[], new Error('diverged')];
  const failing = {
    order: -1,
    onBatchEnd: () => Promise.reject(error),
    onException: (state) => calls.push(state.exception),
  };
  await expect(runStages([stageWith({ failing, a: noting(calls) })])).rejects.toBe(error);
  expect(calls.slice(PARTS.length)).toEqual([error, 'onException']);
});

test.each([
  ['onBatchEnd', '1 3 1 3'],
  ['onLoaderEnd', '1 2 3 4'],
  ['onEpochEnd', '1 2 3 4'],
])('needEarlyStop in %s', async (hook, batches) => {
  const seen = [];
  const stop = { order: 0, [hook]: (state) => Object.assign(state, { needEarlyStop: true }) };
  const more = { epochs: 2, loaders: { train: [1, 2], valid: [3, 4] }, handleBatch: (batch) => seen.push(batch) };
  await runStages([stageWith({ stop }, more)]);
  expect(seen.join(' ')).toBe(batches);
});

test('a wrapper copies order, node and scope, and forwards all nine hooks only while enabled', () => {
  const calls = [];
  const inner = new CallbackWrapper({ ...noting(calls), order: 7, node: 1, scope: 1 }, false);
  const outer = new CallbackWrapper(inner);
  expect(outer).toMatchObject({ order: 7, node: 1, scope: 1 });
  for (const hook of HOOKS) outer[hook]({});
  inner.enabled = true;
  for (const hook of HOOKS) outer[hook]({});
  expect(calls).toEqual(HOOKS);
  for (const base of [undefined, {}]) expect(() => new CallbackWrapper(base)).toThrow('not a callback');
});

test('our callbacks record the standard tree, weighted means and a phase for each stage', async () => {
  const { recorder, events, phaseCommands } = recordInMemory();
  const callbacks = {
    spans: new SpanCallback(recorder),
    metrics: new MetricCallback(recorder),
    profiler: new ProfilerCallback(recorder),
  };
  const handleBatch = (batch, state) => {
    state.batchSize = batch;
    return recorder.span('work', () => ({ loss: batch }));
  };
  await runStages([
    { name: 'training', loaders: { train: [5] }, handleBatch, callbacks },
    { name: 'evaluation', loaders: { infer: [1, 3] }, handleBatch },
  ]);
  const [step, testing] = ['training_loop/training_single_iteration', 'testing_loop/TESTING_SINGLE_ITERATION'];
  const training = [`${step}/data_loading`, `${step}/work`, step, 'training_loop'];
  expect(closedPaths(events())).toEqual([
    ...training,
    `${testing}/work`,
    testing,
    `${testing}/work`,
    testing,
    'testing_loop',
  ]);
  expect(events().filter(({ ph }) => ph === 'C')).toMatchObject([
    { step: 1, args: { 'train/loss': 5 } },
    { step: 1, args: { 'infer/loss': 2.5 } },
  ]);
  expect(phaseCommands.map(({ start }) => start?.tag)).toEqual(['training', undefined, 'evaluation', undefined]);
});

test('a loader that fails leaves its spans closed as failed', async () => {
  const { recorder, events } = recordInMemory();
  const loaders = { train: () => ({ [Symbol.iterator]: () => ({ next: () => JSON.parse('{') }) }) };
  await expect(runStages([stageWith({ spans: new SpanCallback(recorder) }, { loaders })])).rejects.toThrow(SyntaxError);
  expect(events().filter(({ args }) => args?.error)).toHaveLength(3);
});

test('a span callback that is switched off within a loader records no more steps', async () => {
  const { recorder, events } = recordInMemory();
  const spans = new CallbackWrapper(new SpanCallback(recorder));
  const handleBatch = (batch) => {
    spans.enabled = batch < 2;
  };
  await runStages([stageWith({ spans }, { loaders: { train: [1, 2, 3, 4] }, handleBatch })]);
  recorder.end();
  expect(closedPaths(events()).filter((path) => path.endsWith('iteration'))).toHaveLength(2);
});
