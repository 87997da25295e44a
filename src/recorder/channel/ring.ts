// A bounded queue of lines in shared memory, from one thread to one other. Putting a line takes no lock or system call.

/** Bytes put and taken so far, both wrapping at 32 bits. */
const [PUT, TAKEN] = [0, 1];
const COUNTER_BYTES = 8;
/** The most bytes that one UTF-16 code unit takes in UTF-8. */
const MOST_UTF8_BYTES = 3;

export class Ring {
  private readonly counters: Int32Array;
  private readonly bytes: Buffer;

  /** `capacityBytes` must be a power of two. */
  static memory(capacityBytes: number): SharedArrayBuffer {
    return new SharedArrayBuffer(COUNTER_BYTES + capacityBytes);
  }

  constructor(memory: SharedArrayBuffer) {
    this.counters = new Int32Array(memory, 0, 2);
    this.bytes = Buffer.from(memory, COUNTER_BYTES);
  }

  get usedBytes(): number {
    return (Atomics.load(this.counters, PUT) - Atomics.load(this.counters, TAKEN)) | 0;
  }

  /** Takes the line whole, or not at all if that would leave less than `spareBytes` free. */
  put(line: string, spareBytes: number): boolean {
    const { bytes } = this;
    const at = this.offsetOf(PUT);
    const roomBytes = bytes.length - this.usedBytes - spareBytes;
    if (line.length > roomBytes) return false;
    if (line.length * MOST_UTF8_BYTES <= Math.min(roomBytes, bytes.length - at)) {
      Atomics.add(this.counters, PUT, bytes.write(line, at));
      return true;
    }
    const encoded = Buffer.from(line);
    if (encoded.length > roomBytes) return false;
    encoded.copy(bytes, 0, encoded.copy(bytes, at));
    Atomics.add(this.counters, PUT, encoded.length);
    return true;
  }

  /** Every line put so far. */
  take(): string {
    const { bytes, usedBytes } = this;
    const at = this.offsetOf(TAKEN);
    // The lines may wrap around the end of the buffer. `concat` stops after `usedBytes`.
    const text = Buffer.concat([bytes.subarray(at), bytes], usedBytes).toString();
    Atomics.add(this.counters, TAKEN, usedBytes);
    return text;
  }

  private offsetOf(counter: number): number {
    return Atomics.load(this.counters, counter) & (this.bytes.length - 1);
  }
}
