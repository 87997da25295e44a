/**
 * By inclusive linear interpolation, in linear time. Reorders `finite`, which must not be empty. `lowerCount` values
 * that lie below all of these, and below the percentile, count too.
 */
export function percentile(finite: Float64Array, percent: number, lowerCount = 0): number {
  const position = ((lowerCount + finite.length - 1) * percent) / 100 - lowerCount;
  const below = Math.floor(position);
  select(finite, below);
  const low = finite[below]!;
  if (position === below) return low;
  let high = Infinity;
  for (let at = below + 1; at < finite.length; at++) if (finite[at]! < high) high = finite[at]!;
  const weight = position - below;
  return Number.isFinite(high - low) ? low + (high - low) * weight : low * (1 - weight) + high * weight;
}

/** Moves the value of sorted position `rank` there, with nothing larger before it and nothing smaller after. */
function select(values: Float64Array, rank: number): void {
  let left = 0;
  let right = values.length - 1;
  // Scrambled pivots, since sawtooth and mirrored curves defeat the usual fixed choices.
  let seed = 1;
  while (left < right) {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    const pivot = values[left + Math.floor((seed / 2 ** 32) * (right - left + 1))]!;
    let up = left;
    let down = right;
    while (up <= down) {
      while (values[up]! < pivot) up++;
      while (values[down]! > pivot) down--;
      if (up > down) break;
      const swapped = values[up]!;
      values[up++] = values[down]!;
      values[down--] = swapped;
    }
    if (rank <= down) right = down;
    else if (rank >= up) left = up;
    else return;
  }
}
