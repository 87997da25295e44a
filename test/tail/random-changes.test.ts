// For every format: whatever is done to a file, and whenever we look, a long tail ends equal to a fresh attach.
import { appendFileSync, existsSync, renameSync, rmSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SAMPLES } from '../formats/samples.ts';
import { tempFolder } from '../support/folders.ts';
import { contentsOf } from '../support/format-properties.ts';
import { attach } from '../support/logs.ts';

const SEED = Number(process.env.TRAINWATCH_TEST_SEED ?? 20263);
const NUM_RUNS = Number(process.env.TRAINWATCH_TEST_RUNS ?? 12);

/** Another log of the same format and length. To a format with checksums it is a damaged one. */
const withOtherDigits = (bytes) => Buffer.from(bytes.toString('latin1').replace(/(?<=\.\d*)[1-8]/g, '9'), 'latin1');

/** A file that always holds the start of one of two logs. */
class Writer {
  size = 0;
  private clockSec = 1.7e9;
  private rotations = 0;

  constructor(path, bytes, look) {
    Object.assign(this, { path, bytes, look, otherBytes: withOtherDigits(bytes) });
  }

  async append(share) {
    appendFileSync(this.path, this.nextBytes(share));
  }

  async truncate(share) {
    this.size = Math.floor(this.size * share);
    truncateSync(this.path, this.size);
  }

  async rewriteInPlace(share) {
    truncateSync(this.path, 0);
    await this.pause();
    this.startOtherLog(this.path, share);
  }

  async rotate(share) {
    renameSync(this.path, `${this.path}.${++this.rotations}`);
    await this.pause();
    this.startOtherLog(this.path, share);
  }

  async replaceByRename(share) {
    const temporary = join(dirname(this.path), '.incoming');
    this.startOtherLog(temporary, share);
    await this.look();
    renameSync(temporary, this.path);
  }

  async zerosThenFill(share) {
    appendFileSync(this.path, Buffer.alloc(this.nextBytes(share).length));
    await this.pause();
    writeFileSync(this.path, this.bytes.subarray(0, this.size), { flag: 'r+' });
  }

  async deleteAndRecreate(share) {
    rmSync(this.path);
    await this.pause();
    this.startOtherLog(this.path, share);
  }

  /** File times are coarse, and a test is faster than they are. */
  async pause() {
    this.clockSec += 10;
    if (existsSync(this.path)) utimesSync(this.path, this.clockSec, this.clockSec);
    await this.look();
  }

  private nextBytes(share) {
    const from = this.size;
    this.size += Math.ceil((this.bytes.length - from) * share);
    return this.bytes.subarray(from, this.size);
  }

  private startOtherLog(path, share) {
    [this.bytes, this.otherBytes, this.size] = [this.otherBytes, this.bytes, 0];
    writeFileSync(path, this.nextBytes(share));
  }
}

const KINDS = 'append append truncate rewriteInPlace rotate replaceByRename zerosThenFill deleteAndRecreate'.split(' ');
const share = fc.oneof(
  fc.constant(1),
  fc.noBias(fc.nat(1000)).map((thousandths) => thousandths / 1000),
);
/** The seconds before each poll. The shorter is within the time for which a change is doubted. */
const polls = fc.array(fc.constantFrom(0.3, 10), { maxLength: 2 });
const changes = fc.array(fc.record({ kind: fc.noBias(fc.constantFrom(...KINDS)), share, polls }), {
  minLength: 2,
  maxLength: 7,
});

/** Settings are compared file by file. A run's are those of its newest file, and both logs have the same dates. */
function readFrom(watched) {
  const contents = contentsOf(watched);
  for (const run of contents.stats.runs) delete run.hyperparameters;
  return contents;
}

test.each(Object.entries(SAMPLES))('%s', async (_, [name, bytes]) => {
  const endsAsFresh = async (firstShare, sequence) => {
    const logdir = tempFolder({ [name]: '' });
    const watched = await attach(logdir);
    let waitsSec = [10];
    const writer = new Writer(join(logdir, name), bytes, async () => {
      for (const waitSec of waitsSec) await watched.poll(waitSec);
    });
    for (const change of [{ kind: 'append', share: firstShare, polls: waitsSec }, ...sequence]) {
      waitsSec = change.polls;
      await writer[change.kind](change.share);
      await writer.pause();
    }
    // The file's time is long ago, so a fresh attach finds it still. The tail saw it change, and has to wait for that.
    await watched.settle();
    expect(readFrom(await watched.poll(10 * 60))).toEqual(readFrom(await attach(logdir)));
  };
  await fc.assert(fc.asyncProperty(share, changes, endsAsFresh), { seed: SEED, numRuns: NUM_RUNS });
});
