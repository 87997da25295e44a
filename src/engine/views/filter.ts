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
