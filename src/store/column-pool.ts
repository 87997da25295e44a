// Full-size columns. Getting fresh memory from the system costs as much as decoding the points that fill it, so
// columns are used again, and tags that are logged together share their steps and times.

export const CHUNK_POINTS = 4096;
/** Tags that are logged together fill their columns at about the same time. */
const MOST_RECENT = 16;

const spare: Float64Array[] = [];
const recent: Float64Array[] = [];
const shared = new WeakSet<Float64Array>();

const bytesOf = ({ buffer, byteOffset, byteLength }: Float64Array): Buffer =>
  Buffer.from(buffer, byteOffset, byteLength);

/** The column is not zeroed. */
export const takeColumn = (): Float64Array =>
  spare.pop() ?? new Float64Array(Buffer.allocUnsafeSlow(8 * CHUNK_POINTS).buffer);

/** Returns an equal column to use in place of `full`, or `full` itself. Neither may be written to afterwards. */
export function shareColumn(full: Float64Array): Float64Array {
  const at = recent.findLastIndex((other) => Object.is(other[0], full[0]) && bytesOf(other).equals(bytesOf(full)));
  const kept = at < 0 ? full : recent.splice(at, 1)[0]!;
  if (recent.push(kept) > MOST_RECENT) recent.shift();
  if (kept === full) return full;
  shared.add(kept);
  spare.push(full);
  return kept;
}

/** For a column that its owner will never read again. */
export function releaseColumn(column: Float64Array): void {
  if (column.length !== CHUNK_POINTS || shared.has(column)) return;
  const at = recent.indexOf(column);
  if (at >= 0) recent.splice(at, 1);
  spare.push(column);
}
