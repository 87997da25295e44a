import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  bytesField,
  event,
  fileVersion,
  recordHeader,
  START_SEC,
  scalar,
  simpleValue,
  summary,
} from '../support/event-files.ts';
import { tempFolder } from '../support/folders.ts';
import {
  contentsOf,
  expectSameWhereverSplit,
  expectSurvivesMutation,
  readInPieces,
  readWhole,
} from '../support/format-properties.ts';
import { attach } from '../support/logs.ts';

const NAME = 'events.out.tfevents.1.host';
const VERSION = fileVersion(START_SEC);
const loss = (step) => scalar('loss', step, step, START_SEC + step);
const fileOf = (...records) => Buffer.concat([VERSION, ...records]);
const SECOND_AT = VERSION.length + loss(1).length;

const stepsIn = (watched) => watched.points('loss').map(([step]) => step);
const garbage = (length) => Buffer.alloc(length).map((_, at) => Math.imul(at + 1, 2654435761) >>> 13);

function flipped(bytes, bit) {
  const copy = Buffer.from(bytes);
  copy[bit >> 3] ^= 1 << (bit & 7);
  return copy;
}

/** Read whole and as it grows, the file gives `steps` and one problem, at its second point. */
async function expectSkipped(bytes, steps) {
  const watched = await readWhole(NAME, bytes);
  expect(stepsIn(watched)).toEqual(steps);
  expect(watched.stats.problems).toMatchObject([{ file: NAME, offset: SECOND_AT }]);
  const cuts = [SECOND_AT + 5, SECOND_AT + 12, SECOND_AT + 30, bytes.length >> 1, bytes.length - 50, bytes.length - 1];
  expect(contentsOf(await readInPieces(NAME, bytes, cuts))).toEqual(contentsOf(watched));
}

test('a record as PyTorch writes it', async () => {
  const hex = '200000000000000029eda950090ce632227acbda4110012a130a110a0a747261696e2f6c6f7373159b56b63f94fbdac6';
  expect((await readWhole(NAME, Buffer.from(hex, 'hex'))).points('train/loss')).toEqual([[1, 1.4245179891586304]]);
});

test('a half-written record is waited for', async () => {
  for (let kept = 0; kept < loss(2).length; kept++) {
    const watched = await readWhole(NAME, fileOf(loss(1), loss(2).subarray(0, kept)));
    expect([stepsIn(watched), watched.stats.problems]).toEqual([[1], []]);
  }
});

test('a flipped bit in any byte costs only its record', async () => {
  for (let at = 0; at < loss(2).length; at++) {
    await expectSkipped(fileOf(loss(1), flipped(loss(2), at * 8 + (at % 8)), loss(3)), [1, 3]);
  }
});

describe.each([0, 5, 60, 5000, 600_000, 2 ** 31 - 1, 2 ** 40])(
  'a wrong length of %d costs only its record',
  (length) => {
    const withHeader = (header) => fileOf(loss(1), header, loss(2).subarray(header.length), loss(3), loss(4));

    test('with a right checksum', () => expectSkipped(withHeader(recordHeader(length)), [1, 3, 4]));

    test('with a wrong checksum', () => expectSkipped(withHeader(recordHeader(length).subarray(0, 8)), [1, 3, 4]));
  },
);

test.each([1, 100, 1_500_000])('%d bytes of garbage between records are skipped', (length) =>
  expectSkipped(fileOf(loss(1), garbage(length), loss(2), loss(3)), [1, 2, 3]),
);

test('garbage at the end is a problem', () => expectSkipped(fileOf(loss(1), garbage(100)), [1]));

test('a file of garbage is a problem and no run', async () => {
  const { stats } = await readWhole(NAME, garbage(5000));
  expect(stats).toMatchObject({ runs: [], problems: [{ offset: 0, message: 'no intact event record' }] });
});

test.each([0, 5, 20])(
  'zeros from byte %d of the last record are no problem, and are read once filled',
  async (kept) => {
    const bytes = fileOf(loss(1), loss(2), loss(3));
    const folder = tempFolder({ [NAME]: Buffer.from(bytes).fill(0, SECOND_AT + kept) });
    const watched = await attach(folder);
    expect([stepsIn(watched), watched.stats.problems]).toEqual([[1], []]);
    writeFileSync(join(folder, NAME), Buffer.concat([bytes, loss(4)]), { flag: 'r+' });
    await watched.poll();
    expect([stepsIn(watched), watched.stats.problems]).toEqual([[1, 2, 3, 4], []]);
  },
);

describe('a record with megabytes of images', () => {
  const image = (size) => bytesField(1, bytesField(1, 'image'), bytesField(4, bytesField(4, garbage(size))));
  const values = [
    simpleValue('before', 1),
    image(2_200_000),
    simpleValue('loss', 2),
    image(300_000),
    simpleValue('after', 3),
  ];
  const large = event(2, START_SEC + 2, summary(...values));
  const bytes = fileOf(loss(1), large, loss(3));

  test('keeps the scalars beside them', async () => {
    const { points, stats } = contentsOf(await readWhole(NAME, bytes));
    expect(points).toEqual(['. loss 1 1', '. loss 2 2', '. loss 3 3', '. before 2 1', '. after 2 3']);
    expect(stats.problems).toEqual([]);
  });

  test('shows none of them if its checksum fails', () =>
    expectSkipped(fileOf(loss(1), flipped(large, 9_000_000), loss(3)), [1, 3]));

  test('is skipped if it was cut and other records follow', () =>
    expectSkipped(fileOf(loss(1), large.subarray(0, 1_500_000), loss(3), loss(4)), [1, 3, 4]));

  test('reads the same wherever it is split', () => expectSameWhereverSplit(NAME, bytes, { numRuns: 4 }));

  test('survives damage', () => expectSurvivesMutation(NAME, bytes, { numRuns: 5, hasChecksums: true }));
});
