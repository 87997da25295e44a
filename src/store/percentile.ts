/**
 * A percentile by inclusive linear interpolation, in linear time. Reorders `finite`, which must not be empty.
 * `lowerCount` is how many more values there are below all of `finite`, and the percentile must not fall among those.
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
  let from = 0;
  let to = values.length;
  // Scrambled pivots, since sawtooth and mirrored curves defeat the usual fixed choices.
  let seed = 1;
  while (to - from > 1) {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    const pivot = values[from + Math.floor((seed / 2 ** 32) * (to - from))]!;
    const below = moveLowerToFront(values, from, to, pivot);
    if (rank < below) to = below;
    else if (below > from) from = below;
    else {
      from = moveEqualToFront(values, from, to, pivot);
      if (rank < from) return;
    }
  }
}

/** Returns where they end. It has no branch, which the processor would guess wrong half the time. */
function moveLowerToFront(values: Float64Array, from: number, to: number, pivot: number): number {
  let end = from;
  for (let at = from; at < to; at++) {
    const value = values[at]!;
    values[at] = values[end]!;
    values[end] = value;
    end += +(value < pivot);
  }
  return end;
}

/** For a `pivot` that none is below. */
function moveEqualToFront(values: Float64Array, from: number, to: number, pivot: number): number {
  let end = from;
  for (let at = from; at < to; at++) {
    const value = values[at]!;
    if (value > pivot) continue;
    values[at] = values[end]!;
    values[end++] = value;
  }
  return end;
}
