// One event file with one value per record, as PyTorch writes them.
import { closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const TAGS = [
  'train/loss',
  'train/accuracy',
  'train/grad_norm',
  'train/learning_rate',
  'perf/step_time',
  'perf/samples_per_sec',
  'mem/allocated',
  'mem/reserved',
  'optim/weight_norm',
  'optim/loss_scale',
];

const START_SEC = 1.7e9;
const HEADER_BYTES = 12;
const ROOM_FOR_A_STEP = 4096;
/** The first byte of each protobuf field: its number and wire type. */
const KEY = { wallTime: 0x09, step: 0x10, fileVersion: 0x1a, summary: 0x2a, value: 0x0a, tag: 0x0a, simpleValue: 0x15 };

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0x82f63b78 : 0);
  return crc;
});

export class Records {
  bytes = Buffer.alloc(1 << 20);
  end = 0;

  put(...values) {
    for (const value of values) this.bytes[this.end++] = value;
  }

  text(key, text) {
    this.put(key, text.length);
    this.end += this.bytes.write(text, this.end, 'latin1');
  }

  event(wallSec, writeFields) {
    const start = this.end;
    this.end += HEADER_BYTES;
    this.put(KEY.wallTime);
    this.end = this.bytes.writeDoubleLE(wallSec, this.end);
    writeFields();
    this.bytes.writeBigUInt64LE(BigInt(this.end - start - HEADER_BYTES), start);
    this.bytes.writeUInt32LE(this.maskedCrc(start, start + 8), start + 8);
    this.end = this.bytes.writeUInt32LE(this.maskedCrc(start + HEADER_BYTES, this.end), this.end);
  }

  scalar(tag, step, value, wallSec) {
    this.event(wallSec, () => {
      this.put(KEY.step);
      let rest = step;
      for (; rest > 127; rest >>>= 7) this.put((rest & 127) | 128);
      this.put(rest, KEY.summary, tag.length + 9, KEY.value, tag.length + 7);
      this.text(KEY.tag, tag);
      this.put(KEY.simpleValue);
      this.end = this.bytes.writeFloatLE(value, this.end);
    });
  }

  maskedCrc(from, to) {
    let crc = -1;
    for (let at = from; at < to; at++) crc = CRC_TABLE[(crc ^ this.bytes[at]) & 255] ^ (crc >>> 8);
    crc = ~crc;
    return (((crc >>> 15) | (crc << 17)) + 0xa282ead8) >>> 0;
  }
}

/** Every tag at every step from 1 on: noisy falling curves, the same on each call. */
export function writeBigLog(logdir, steps, startSec = START_SEC) {
  mkdirSync(logdir, { recursive: true });
  const file = openSync(join(logdir, `events.out.tfevents.${Math.floor(startSec)}.node01.1.0`), 'w');
  const records = new Records();
  records.event(startSec, () => records.text(KEY.fileVersion, 'brain.Event:2'));
  let seed = 1;
  for (let step = 1; step <= steps; step++) {
    for (const [index, tag] of TAGS.entries()) {
      seed = (Math.imul(seed, 1103515245) + 12345) >>> 0;
      const value = (index + 1) * (1 + 5 / Math.sqrt(step)) + seed / 2 ** 32;
      records.scalar(tag, step, value, startSec + step * 0.1 + index * 1e-5);
    }
    if (records.end > records.bytes.length - ROOM_FOR_A_STEP || step === steps) {
      writeFileSync(file, records.bytes.subarray(0, records.end));
      records.end = 0;
    }
  }
  closeSync(file);
}
