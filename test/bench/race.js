const ROUNDS = 9;

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/**
 * Times the contenders in turn, so that a change in the machine's load falls on all alike, and compares each with
 * the first. A contender is a name and a function that resolves to the seconds it took. Returns the medians.
 */
export async function race(contenders) {
  const entries = Object.entries(contenders).map(([name, time]) => ({ name, time, seconds: [] }));
  // Untimed, to fill the page cache.
  for (const { time } of entries) await time();
  for (let round = 0; round < ROUNDS; round++) {
    for (const { time, seconds } of entries) seconds.push(await time());
  }
  const nameWidth = Math.max(...entries.map(({ name }) => name.length));
  for (const { name, seconds } of entries) {
    const [middle, least, most] = [median(seconds), Math.min(...seconds), Math.max(...seconds)].map((sec) =>
      sec.toFixed(3),
    );
    const ratio = (median(seconds) / median(entries[0].seconds)).toFixed(2);
    console.log(`  ${name.padEnd(nameWidth)}  median ${middle} s  (${least} to ${most}, ${ROUNDS} runs)  ${ratio}x`);
  }
  return entries.map(({ seconds }) => median(seconds));
}
