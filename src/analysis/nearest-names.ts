import { spellOut } from '../conventions/words.ts';

/** `names`, from the most like `wanted` to the least, by the share of letter pairs that they have in common. */
export function nearestNames(wanted: string, names: Iterable<string>): string[] {
  const wantedPairs = letterPairs(wanted);
  const likeness = (pairs: Set<string>): number =>
    [...pairs].filter((pair) => wantedPairs.has(pair)).length / (pairs.size + wantedPairs.size);
  return [...new Set(names)]
    .map((name) => ({ name, likeness: likeness(letterPairs(name)) }))
    .sort((a, b) => b.likeness - a.likeness)
    .map(({ name }) => name);
}

function letterPairs(name: string): Set<string> {
  const words = ` ${spellOut(name)} `;
  return new Set(Array.from({ length: words.length - 1 }, (_, at) => words.slice(at, at + 2)));
}
