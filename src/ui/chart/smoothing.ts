/** How many columns on either side each strength takes in. */
const REACHES = [0, 2, 6, 16];

/** Points that are further apart than this many columns, as a validation curve's are, need no smoothing. */
const WIDEST_SPACING = 4;

export const SMOOTHING_LEVELS = REACHES.length;

/** A centred mean, which does not lag as a running one does. It narrows towards the ends, so a trend keeps its ends. */
export function smoothed(values: Float64Array, level: number): Float64Array {
  const filled = [...values.keys()].filter((at) => !Number.isNaN(values[at]));
  const result = values.slice();
  for (const [place, at] of filled.entries()) {
    const reach = Math.min(REACHES[level]!, place, filled.length - 1 - place);
    const near = filled
      .slice(place - reach, place + reach + 1)
      .filter((each) => Math.abs(each - at) <= WIDEST_SPACING * reach);
    result[at] = near.reduce((mean, each) => mean + values[each]! / near.length, 0);
  }
  return result;
}
