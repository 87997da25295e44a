const ROUNDS = 9;

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The median, the spread, and the ratio to the median of `ours`. */
export function printRow(name, values, ours, digits) {
  const [middle, least, most] = [median(values), Math.min(...values), Math.max(...values)].map((value) =>
    value.toFixed(digits),
  );
  const spread = `(${least} to ${most}, ${values.length} samples)`;
  console.log(
    `    ${name.padEnd(44)} ${middle.padStart(8)}  ${spread.padEnd(34)} ${(median(values) / median(ours)).toFixed(2)}x`,
  );
}

/**
 * Times the contenders in turn, so that a change in the machine's load falls on all alike, and compares each with
 * the first. A contender is a name and a function that resolves to the seconds it took. Returns the medians.
 */
export async function race(contenders, rounds = ROUNDS) {
  const entries = Object.entries(contenders).map(([name, time]) => ({ name, time, seconds: [] }));
  // Untimed, to fill the page cache.
  for (const { time } of entries) await time();
  for (let round = 0; round < rounds; round++) {
    for (const { time, seconds } of entries) seconds.push(await time());
  }
  for (const { name, seconds } of entries) printRow(name, seconds, entries[0].seconds, 3);
  return entries.map(({ seconds }) => median(seconds));
}
