// What must hold for every format. Each check takes a file's name within the log directory, and its bytes.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect } from 'vitest';
import { tempFolder } from './folders.ts';
import { attach, Watched } from './logs.ts';

const SEED = 20261;

/** Every point read, superseded ones included, as "run tag step value". */
function pointsIn({ logs }) {
  return logs.store.runs.flatMap((run) =>
    run.series.flatMap((series) => {
      const points = series.allPoints();
      const describe = (_, at) => `${run.name} ${series.tag} ${points.stepAt(at)} ${points.valueAt(at)}`;
      return Array.from({ length: points.length }, describe);
    }),
  );
}

/** All that was read, in a form that compares equal across folders. */
export function contentsOf(watched) {
  const files = watched.logs.store.files.map(({ origin, knownSettings, knownFacts }) => [
    origin.name,
    { format: origin.format, settings: Object.fromEntries(knownSettings), facts: knownFacts },
  ]);
  return { stats: watched.stats, points: pointsIn(watched), files: Object.fromEntries(files) };
}

/** The product turns an exception in a decoder into a problem with that one file. A test must not let that pass. */
function expectNoBug(watched) {
  const bugs = watched.logs.problems.filter(({ message }) => message.startsWith('a bug of ours'));
  if (bugs.length > 0) expect.fail(`${bugs[0].file}: ${bugs[0].message}`);
  return watched;
}

/** Reads the file in one go. `beside` holds other files that the format needs. */
export async function readWhole(name, bytes, beside = {}) {
  return expectNoBug(await attach(tempFolder({ ...beside, [name]: bytes })));
}

/** Follows the file as it grows to each of `cuts` and then to its end. */
export async function readInPieces(name, bytes, cuts, beside = {}) {
  const folder = tempFolder({ ...beside, [name]: '' });
  const watched = new Watched(folder);
  let written = 0;
  for (const cut of [...cuts.toSorted((a, b) => a - b), bytes.length]) {
    appendFileSync(join(folder, name), bytes.subarray(written, cut));
    written = cut;
    expectNoBug(await watched.poll());
  }
  return watched;
}

/** Neighbouring cuts too, since a reader that is resumed twice within one record is the likeliest to slip. */
function cutsWithin(length) {
  const cluster = fc.tuple(fc.noBias(fc.nat(length)), fc.array(fc.nat(16), { maxLength: 2 }));
  return fc
    .array(cluster, { minLength: 1, maxLength: 4 })
    .map((clusters) => clusters.flatMap(([at, gaps]) => [0, ...gaps].map((gap) => Math.min(length, at + gap))));
}

/** The file reads the same however it grew: a byte at a time if it is short, and in random pieces. */
export async function expectSameWhereverSplit(name, contents, { numRuns = 20, beside = {} } = {}) {
  const bytes = Buffer.from(contents);
  const whole = contentsOf(await readWhole(name, bytes, beside));
  expect(Object.keys(whole.files), 'the files recognised').toContain(name);
  const isSame = async (cuts) => {
    expect(contentsOf(await readInPieces(name, bytes, cuts, beside))).toEqual(whole);
  };
  await isSame(Array.from({ length: Math.min(bytes.length, 400) }, (_, at) => at));
  await fc.assert(fc.asyncProperty(cutsWithin(bytes.length), isSame), { seed: SEED, numRuns });
}

const splice = (bytes, at, removed, added) =>
  Buffer.concat([bytes.subarray(0, at), Buffer.from(added), bytes.subarray(at + removed)]);

const MUTATIONS = {
  cut: (bytes, at) => bytes.subarray(0, at),
  hole: (bytes, at, noise) => Buffer.from(bytes).fill(0, at, Math.min(bytes.length, at + 4 + noise.length)),
  flip: (bytes, at, noise) => splice(bytes, at, 1, [bytes[at] ^ (1 << (noise[0] % 8))]),
  overwrite: (bytes, at, noise) => splice(bytes, at, noise.length, noise),
  insert: (bytes, at, noise) => splice(bytes, at, 0, noise),
  remove: (bytes, at, noise) => splice(bytes, at, noise.length, []),
};

/** Without a checksum, other damage can turn one valid number into another. */
const EVIDENT_IN_TEXT = ['cut', 'hole'];

/**
 * A damaged file never makes its reader throw or hang, and damage of the kinds in `evident` shows no point that the sound
 * file lacks. With `hasChecksums` every kind is evident, and the file must also read the same however it grew.
 */
export async function expectSurvivesMutation(name, contents, options = {}) {
  const { numRuns = 40, beside = {}, hasChecksums = false } = options;
  const { evident = hasChecksums ? Object.keys(MUTATIONS) : EVIDENT_IN_TEXT } = options;
  const bytes = Buffer.from(contents);
  const sound = contentsOf(await readWhole(name, bytes, beside));
  expect(Object.keys(sound.files), 'the files recognised').toContain(name);
  const written = new Set(sound.points);
  const mutation = fc.record({
    kind: fc.noBias(fc.constantFrom(...Object.keys(MUTATIONS))),
    at: fc.noBias(fc.nat(bytes.length - 1)),
    noise: fc.uint8Array({ minLength: 1, maxLength: 200, size: 'max' }),
  });
  const survives = async ({ kind, at, noise }, cuts) => {
    const mutated = MUTATIONS[kind](bytes, at, noise);
    const read = contentsOf(await readWhole(name, mutated, beside));
    if (evident.includes(kind)) expect(read.points.filter((point) => !written.has(point))).toEqual([]);
    const grown = contentsOf(await readInPieces(name, mutated, [...cuts, at, at + noise.length], beside));
    // A record that was whole when it was read stays, though what came next on its line spoils it for a fresh reader.
    if (hasChecksums) expect(grown).toEqual(read);
    else if (evident.includes(kind)) expect(grown.points.filter((point) => !written.has(point))).toEqual([]);
  };
  await fc.assert(fc.asyncProperty(mutation, cutsWithin(bytes.length), survives), { seed: SEED, numRuns });
}
