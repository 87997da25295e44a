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
