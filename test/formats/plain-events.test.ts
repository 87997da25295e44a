import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ChromeEvents } from '../../src/formats/traces/chrome/events.ts';
import { NOT_PLAIN, PlainEvent } from '../../src/formats/traces/chrome/plain-event.ts';
import { EventScanner } from '../../src/formats/traces/chrome/scanner.ts';
import { Store } from '../../src/store/store.ts';

const PLAIN = [
  '{"ph":"B","name":"step","ts":1798170760000150,"pid":4242,"tid":1,"args":{"step":7}}',
  '{"args":{"step":0},"tid":10,"name":"data_loading","pid":0,"ph":"B","ts":12345}',
  '{"ph":"E","ts":1798170760031900,"pid":4242,"tid":1}',
];

test.each(PLAIN)('%s is read without the JSON parser', (line) => {
  const [bytes, plain, { ph, ts, pid, tid }] = [Buffer.from(line.padEnd(200)), new PlainEvent(), JSON.parse(line)];
  const read = (length) =>
    plain.read(bytes.subarray(0, length), new DataView(bytes.buffer, bytes.byteOffset, length), 0);
  for (let length = 1; length < line.length; length++) expect(read(length)).toBe(NOT_PLAIN);
  expect(read(200)).toBe(line.length);
  expect(plain).toMatchObject({ isBegin: ph === 'B', micros: ts, pid, tid });
});

function decoded(bytes, isPlainRead) {
  const store = new Store({ nameOf: () => '.', isTrainingLoss: () => false });
  const target = store.begin({ path: '/a', name: 'a' }, { name: 'trace', traits: {} });
  const events = Object.assign(new ChromeEvents(target.sink), isPlainRead ? {} : { plainEvent: undefined });
  const offset = new EventScanner(target.sink, events).push(bytes, 0, true);
  target.publish({});
  const spans = store.allRuns[0].spans.descendants().map(({ path, openCount, durations, nodes }) => ({
    path,
    openCount,
    attributes: nodes[0].lastAttributes,
    points: Array.from({ length: durations.length }, (_, at) => [
      durations.stepAt(at),
      durations.wallAt(at),
      durations.valueAt(at),
    ]),
  }));
  return { offset, spans, problems: store.files[0].problems };
}

test('a trace gives the same with and without the plain reader, whatever is done to its bytes', () => {
  const name = fc.constantFrom('a', 'forward', 'forward2', 'forwarD', 'é', 'a"b', 'a\\', '', 'NaN');
  const event = fc.record({
    isBegin: fc.boolean(),
    name,
    tid: fc.nat(1),
    step: fc.option(fc.nat(99_999), { freq: 2 }),
  });
  const edit = fc.tuple(fc.nat(), fc.nat(1), fc.constantFrom('', ...'0159.-e:;/", {}[\n\\\0B', 'é'));
  const start = fc.constantFrom(0, 9990, 1_798_170_760_000_000, 2 ** 53 - 40);
  const property = fc.property(
    start,
    fc.array(event, { minLength: 4, maxLength: 20 }),
    fc.array(edit, { maxLength: 3 }),
    (startMicros, events, edits) => {
      const lines = events.map(({ isBegin, name, tid, step }, at) => {
        const own = isBegin ? { ph: 'B', name } : { ph: 'E' };
        return JSON.stringify({
          ...own,
          ts: startMicros + 7 * at,
          pid: 4242,
          tid,
          args: step === null ? undefined : { step },
        });
      });
      let text = `[\n${lines.join(',\n')},\n`;
      for (const [place, removed, added] of edits) {
        const at = place % text.length;
        text = text.slice(0, at) + added + text.slice(at + removed);
      }
      expect(decoded(Buffer.from(text), true)).toEqual(decoded(Buffer.from(text), false));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
