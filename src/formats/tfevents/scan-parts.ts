// Scans the parts of one piece of a file, with the help of a second thread while a large file is first read.
// Whichever thread is free takes the next part, so nothing ever waits for the worker to start.
import { Worker } from 'node:worker_threads';
import scanner from './scalar-run.wat';
import { LANES, LAYOUT, type Lane } from './scan-memory.ts';

interface Scanned {
  lane: number;
  /** The address of the first record that was not taken. */
  end: number;
  tagsEnd: number;
}

/** What both threads see. Each array has an element for each lane. */
interface SharedState {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  layout: Lane[];
  states: Int32Array;
  froms: Int32Array;
  tos: Int32Array;
  ends: Int32Array;
  tagsEnds: Int32Array;
  /** Counts the parts, to wake the worker. */
  offers: Int32Array;
}

/** Lane 0 is for scans that no part covers. */
const FIRST_PART = 1;
export const MOST_PARTS = LANES - FIRST_PART;
/** A thread takes about as long to start as this many pieces do to scan. */
const PIECES_BEFORE_A_WORKER = 16;
/** With this long between pieces the first read is over, and the job needs its cores. */
const IDLE_MS = 1000;
/** The worker spins this long for the next piece. If it slept, it would often be woken on the reading thread's core. */
const AWAKE_MS = 2;

/** Both threads run this. It is sent to the worker as text, so it must use nothing from outside. */
function scannerOn({ module, memory, layout, states, froms, tos, ends, tagsEnds }: SharedState) {
  const [DONE, WAITING, TAKEN] = [0, 1, 2];
  const lanes = layout.map((lane) => new WebAssembly.Instance(module, { host: { memory, ...lane } }).exports) as {
    scan(from: number, to: number): number;
    nextTag: { value: number };
  }[];
  return {
    offer: (lane: number): void => void Atomics.store(states, lane, WAITING),
    withdraw: (lane: number): void => void Atomics.compareExchange(states, lane, WAITING, DONE),
    isDone: (lane: number): boolean => Atomics.load(states, lane) === DONE,
    wait: (lane: number): void => void Atomics.wait(states, lane, TAKEN),
    /** Returns false if the lane was not waiting. */
    scan(lane: number): boolean {
      if (Atomics.compareExchange(states, lane, WAITING, TAKEN) !== WAITING) return false;
      try {
        ends[lane] = froms[lane]!;
        tagsEnds[lane] = 0;
        ends[lane] = lanes[lane]!.scan(froms[lane]!, tos[lane]!);
        tagsEnds[lane] = lanes[lane]!.nextTag.value;
      } finally {
        Atomics.store(states, lane, DONE);
        Atomics.notify(states, lane);
      }
      return true;
    },
  };
}

const WORKER_SOURCE = `
  const shared = require('node:worker_threads').workerData;
  const { scan } = (${scannerOn})(shared);
  for (let seen = -1; Atomics.wait(shared.offers, 0, seen, ${IDLE_MS}) !== 'timed-out'; ) {
    seen = Atomics.load(shared.offers, 0);
    for (let lane = ${FIRST_PART}; lane < ${LANES}; lane++) scan(lane);
    const untilMs = performance.now() + ${AWAKE_MS};
    while (Atomics.load(shared.offers, 0) === seen && performance.now() < untilMs);
  }`;

export class PartScanner {
  private readonly shared: SharedState;
  private readonly lanes: ReturnType<typeof scannerOn>;
  private partCount = 0;
  private piecesInARow = 0;
  private lastPieceMs = -Infinity;

  constructor(memory: WebAssembly.Memory) {
    const perLane = (): Int32Array => new Int32Array(new SharedArrayBuffer(4 * LANES));
    const arrays = { states: perLane(), froms: perLane(), tos: perLane(), ends: perLane(), tagsEnds: perLane() };
    this.shared = { module: new WebAssembly.Module(scanner), memory, layout: LAYOUT, ...arrays, offers: perLane() };
    this.lanes = scannerOn(this.shared);
  }

  /** Call before the input is overwritten. */
  clear(): void {
    for (let lane = FIRST_PART; lane < LANES; lane++) this.lanes.withdraw(lane);
    for (let lane = FIRST_PART; lane < LANES; lane++) while (!this.lanes.isDone(lane)) this.lanes.wait(lane);
    this.partCount = 0;
  }

  /** Each part follows the one before. `from` is where a record seems to start; if it is wrong, the part is only wasted. */
  offer(from: number, to: number): void {
    const { froms, tos, offers } = this.shared;
    const lane = FIRST_PART + this.partCount++;
    [froms[lane], tos[lane]] = [from, to];
    this.lanes.offer(lane);
    Atomics.add(offers, 0, 1);
    Atomics.notify(offers, 0);
    if (this.partCount === MOST_PARTS) this.countPiece();
  }

  /** Scans from the record at `from`, as far as the next part or `end`. */
  scan(from: number, end: number): Scanned {
    const { lanes, partCount } = this;
    const { froms, tos, ends, tagsEnds } = this.shared;
    let next = FIRST_PART;
    while (next < FIRST_PART + partCount && froms[next]! < from) next++;
    const nextFrom = next < FIRST_PART + partCount ? froms[next]! : end;
    const lane = nextFrom === from && from < end ? next : 0;
    if (lane === 0) {
      [froms[0], tos[0]] = [from, nextFrom];
      lanes.offer(0);
    }
    // While the worker scans this part, this thread scans later ones instead of waiting.
    for (let other = lane; !lanes.isDone(lane); other++) {
      if (other < LANES) lanes.scan(other);
      else lanes.wait(lane);
    }
    return { lane, end: ends[lane]!, tagsEnd: tagsEnds[lane]! };
  }

  private countPiece(): void {
    const nowMs = performance.now();
    this.piecesInARow = nowMs - this.lastPieceMs < IDLE_MS ? this.piecesInARow + 1 : 0;
    this.lastPieceMs = nowMs;
    if (this.piecesInARow !== PIECES_BEFORE_A_WORKER) return;
    try {
      const worker = new Worker(WORKER_SOURCE, { eval: true, workerData: this.shared, execArgv: [], env: {} });
      worker.on('error', () => {}).unref();
    } catch {
      // Where no more threads are allowed, this one scans every part.
    }
  }
}
