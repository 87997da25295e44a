import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  bytesField,
  doubleField,
  event,
  fileVersion,
  floatField,
  intField,
  purge,
  record,
  START_SEC,
  scalar,
  scalars,
  simpleValue,
  summary,
  varint,
} from '../support/event-files.ts';
import { contentsOf, expectSameWhereverSplit, readWhole } from '../support/format-properties.ts';

const NAME = 'events.out.tfevents.1.host';
const fileOf = (...records) => Buffer.concat([fileVersion(START_SEC), ...records]);
const read = (...records) => readWhole(NAME, fileOf(...records));
const settingsIn = async (...records) => contentsOf(await read(...records)).files[NAME].settings;

const plugin = (name, ...content) => bytesField(9, bytesField(1, bytesField(1, name), bytesField(2, ...content)));
const tensor = (dtype, ...fields) => bytesField(8, intField(1, dtype), ...fields);
const shape = (...sizes) => bytesField(2, ...sizes.map((size) => bytesField(2, intField(1, size))));
const valueEvent = (step, tag, ...fields) =>
  event(step, START_SEC, summary(bytesField(1, bytesField(1, tag), ...fields)));
const text = (tag, body) => valueEvent(0, tag, plugin('text'), tensor(7, shape(1), bytesField(8, body)));
const bytesOf = (array) => Buffer.from(array.buffer);

describe('a tensor', () => {
  // Name, dtype, field of the typed list, the element as stored, and its value if that differs.
  test.each([
    ['float32', 1, 5, Float32Array.of(-1.5)],
    ['float32 NaN', 1, 5, Float32Array.of(NaN)],
    ['float64', 2, 6, Float64Array.of(0.1)],
    ['int32', 3, 7, Int32Array.of(-(2 ** 31))],
    ['uint8', 4, 7, Uint8Array.of(255)],
    ['int16', 5, 7, Int16Array.of(-300)],
    ['int8', 6, 7, Int8Array.of(-128)],
    ['int64', 9, 10, BigInt64Array.of(-(2n ** 40n) - 1n)],
    ['bool', 10, 11, Uint8Array.of(1)],
    ['bfloat16', 14, 13, Uint16Array.of(0xc049), -3.140625],
    ['uint16', 17, 7, Uint16Array.of(65535)],
    ['half', 19, 13, Uint16Array.of(0xc248), -3.140625],
    ['subnormal half', 19, 13, Uint16Array.of(3), 3 * 2 ** -24],
    ['infinite half', 19, 13, Uint16Array.of(0xfc00), -Infinity],
    ['half NaN', 19, 13, Uint16Array.of(0x7e00), NaN],
    ['uint32', 22, 16, Uint32Array.of(2 ** 32 - 1)],
    ['uint64', 23, 17, BigUint64Array.of(2n ** 63n)],
  ])(
    'of %s is read from its content, a packed list or a single field',
    async (_, dtype, field, stored, value = Number(stored[0])) => {
      const single = { 5: floatField, 6: doubleField }[field] ?? intField;
      const packed = single === intField ? varint(stored[0]) : bytesOf(stored);
      const encodings = [bytesField(4, bytesOf(stored)), bytesField(field, packed), single(field, stored[0])];
      const watched = await read(
        ...encodings.map((data, step) => valueEvent(step, 'x', plugin('scalars'), tensor(dtype, data))),
      );
      expect(watched.points('x')).toEqual([0, 1, 2].map((step) => [step, value]));
    },
  );

  test('is a scalar only with one element and the scalars plugin, which is remembered per tag', async () => {
    const seven = floatField(5, 7);
    const watched = await read(
      valueEvent(1, 'x', plugin('scalars'), tensor(1, shape(1, 1), seven)),
      valueEvent(2, 'x', tensor(1, bytesField(4), seven)),
      valueEvent(3, 'x', tensor(1, shape(2), seven, seven)),
      valueEvent(4, 'x', tensor(1, shape(0))),
      valueEvent(1, 'histogram', plugin('histograms'), tensor(1, seven)),
      valueEvent(1, 'no plugin', tensor(1, seven)),
    );
    expect(contentsOf(watched).points).toEqual(['. x 1 7', '. x 2 7']);
  });
});

test('fields may come in any order, among unknown ones', async () => {
  const shuffled = (...fields) => {
    const all = [...fields, intField(90, -1), doubleField(91, 1), bytesField(92, 'x'), floatField(93, 1)];
    return fc.shuffledSubarray(all, { minLength: all.length });
  };
  const payloads = shuffled(intField(1, 2), shape(), doubleField(6, 0.25))
    .chain((fields) => shuffled(bytesField(1, 'x'), plugin('scalars'), bytesField(8, ...fields)))
    .chain((fields) => shuffled(doubleField(1, START_SEC), intField(2, 7), summary(bytesField(1, ...fields))));
  const watched = await read(
    ...fc.sample(payloads, { seed: 5, numRuns: 100 }).map((fields) => record(Buffer.concat(fields))),
  );
  expect(watched.points('x')).toEqual(new Array(100).fill([7, 0.25]));
});

test('the usual layout and any other give the same points', async () => {
  const steps = [0, 1, 127, 128, 2 ** 14, 2 ** 21, 2 ** 28 - 1, 2 ** 28, 2 ** 32, 2 ** 53 - 1, -1];
  const tags = [
    '',
    'a',
    'loss',
    'lost',
    'précision/λ',
    ...[117, 118, 119, 128, 300].map((length) => 't'.repeat(length)),
  ];
  const point = fc.tuple(
    fc.constantFrom(...tags),
    fc.constantFrom(...steps),
    fc.float(),
    fc.double({ min: 1, max: 2e9, noNaN: true }),
  );
  const points = fc.sample(point, { seed: 6, numRuns: 600 });
  const reordered = ([tag, step, value, wallSec]) =>
    record(Buffer.concat([summary(simpleValue(tag, value)), intField(2, step), doubleField(1, wallSec)]));
  for (const encode of [(each) => scalar(...each), reordered]) {
    const { tracks } = (await read(...points.map(encode))).logs.store.files[0];
    for (const tag of tags) {
      const { columns } = tracks.get(tag);
      const got = Array.from({ length: columns.length }, (_, at) => [
        tag,
        columns.stepAt(at),
        columns.valueAt(at),
        columns.wallAt(at),
      ]);
      expect(got).toEqual(points.filter((each) => each[0] === tag));
    }
  }
});

test('only the start of a session purges', async () => {
  const checkpoint = event(1, START_SEC + 9, bytesField(7, intField(1, 3)));
  const watched = await read(scalars({ to: 4 }), checkpoint, purge(3, START_SEC + 10));
  expect(watched.points('loss')).toEqual([
    [1, 1],
    [2, 2],
  ]);
});

test.each([
  ['a value', event(1, START_SEC, summary(bytesField(1, bytesField(1, 'loss'), floatField(2, 1).subarray(0, 2))))],
  ['a tensor element', valueEvent(1, 'loss', plugin('scalars'), tensor(1, bytesField(5, [1, 2])))],
  ['a step', record(Buffer.concat([summary(simpleValue('loss', 1)), intField(2, 300).subarray(0, 2)]))],
])('%s cut short inside an intact record is a problem, not a point', async (_, malformed) => {
  const watched = await read(malformed, scalar('loss', 2, 2, START_SEC));
  expect(contentsOf(watched).points).toEqual(['. loss 2 2']);
  expect(watched.stats.problems).toMatchObject([{ message: expect.stringContaining('not an event') }]);
});

describe('settings', () => {
  test('come from the hparams plugin', async () => {
    const entry = (name, value) => bytesField(1, bytesField(1, name), bytesField(2, value));
    const info = bytesField(
      3,
      entry('lr', doubleField(2, 0.01)),
      entry('optimizer', bytesField(3, 'adam')),
      entry('amp', intField(4, 1)),
    );
    const hparams = valueEvent(0, '_hparams_/session_start_info', plugin('hparams', info));
    expect(await settingsIn(hparams)).toEqual({ lr: 0.01, optimizer: 'adam', amp: true });
  });

  test.each([
    ['args/text_summary', '{"max_steps": 50, "fsdp": {"on": false}}', { max_steps: 50, 'fsdp.on': false }],
    ['config/text_summary', '{"lr": 1}', { 'config.lr': 1 }],
    ['hyperparameters', '|param|value|\n|-|-|\n|lr|3e-4|\n|env|Pong|', { lr: 3e-4, env: 'Pong' }],
    ['train_iters/text_summary', '500', { train_iters: 500 }],
    ['split/text_summary', "[1, 'a', None, True]", { split: [1, 'a', null, true] }],
    ['sample/text_summary', 'two\nlines', {}],
    ['keras', '{"class_name": "Sequential"}', {}],
  ])('in the text of %s', async (tag, body, settings) => expect(await settingsIn(text(tag, body))).toEqual(settings));

  test.each([300_000, 700_000])('in a text of %d bytes do not depend on how the file grew', (size) =>
    expectSameWhereverSplit(NAME, fileOf(text('args', `{"lr": 1${' '.repeat(size)}}`)), { numRuns: 3 }),
  );
});
