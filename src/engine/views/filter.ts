/** Every word must be in the text, in any case. `!word` must not be, and `*` stands for anything. */
export function matcherOf(filter: string): (text: string) => boolean {
  const words = filter
    .toLowerCase()
    .split(' ')
    .filter((word) => word !== '' && word !== '!');
  const tests = words.map((word) => ({ isNegated: word.startsWith('!'), parts: word.replace(/^!/, '').split('*') }));
  return (text) => tests.every(({ isNegated, parts }) => holdsInOrder(text.toLowerCase(), parts) !== isNegated);
}

function holdsInOrder(text: string, parts: string[]): boolean {
  let from = 0;
  return parts.every((part) => {
    const at = text.indexOf(part, from);
    from = at + part.length;
    return at >= 0;
  });
}

/** Stable. What has no key goes last, whichever way the rest are sorted. */
export function sortedBy<Item>(
  items: readonly Item[],
  keyOf: (item: Item) => string | number | undefined,
  isReversed = false,
): Item[] {
  const keyed = items.map((item) => ({ item, key: keyOf(item) }));
  const hasKey = ({ key }: (typeof keyed)[0]): boolean => key !== undefined && !Number.isNaN(key);
  const sign = isReversed ? -1 : 1;
  const sorted = keyed.filter(hasKey).sort((a, b) => sign * (Number(a.key! > b.key!) - Number(a.key! < b.key!)));
  return [...sorted, ...keyed.filter((each) => !hasKey(each))].map(({ item }) => item);
}
