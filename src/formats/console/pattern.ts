// A user's `--pattern`: a regular expression whose named groups are the metrics of a line.
import type { Line } from './line.ts';

/** A user's expression may backtrack, so it never sees a longer line. */
export const LONGEST_PATTERN_LINE_CHARS = 2000;

/** Escapes and character classes come first, so that nothing inside them is taken for a group. */
const TOKENS = /\\.|\[(?:\\.|[^\]\\])*\]|\(\?P<|\(\?P=(\w+)\)/gs;
const FROM_PYTHON: Record<string, string> = { '(?P<': '(?<', '\\A': '^', '\\Z': '$' };

/** Accepts JavaScript's syntax and Python's. Throws an Error whose one-line message says what is wrong. */
export function compilePattern(text: string): RegExp {
  const [inlineFlags = '', flags = ''] = /^\(\?([ims]+)\)/.exec(text) ?? [];
  const source = text
    .slice(inlineFlags.length)
    .replace(TOKENS, (token, name) => (name ? `\\k<${name}>` : (FROM_PYTHON[token] ?? token)));
  const shown = `'${text.replace(/\s/g, ' ')}'`;
  let pattern: RegExp;
  try {
    pattern = new RegExp(source, flags);
  } catch (error) {
    const reason = (error as SyntaxError).message.split(': ').at(-1)!.toLowerCase();
    throw new Error(`the pattern ${shown} is not a regular expression: ${reason}`);
  }
  if (groupNames(pattern).length > 0) return pattern;
  throw new Error(`the pattern ${shown} has no named group; name each value, as in 'loss (?<loss>\\S+)'`);
}

export function groupNames({ source }: RegExp): string[] {
  // The empty alternative always matches, and a match lists every group.
  return Object.keys(new RegExp(`|${source}`).exec('')?.groups ?? {});
}

/** The pattern may be written for what the program printed, or for the line as it is in the file. */
export function matchLine(pattern: RegExp, { text, prefix }: Line): Record<string, string | undefined> | undefined {
  if (text.length > LONGEST_PATTERN_LINE_CHARS) return undefined;
  return (pattern.exec(text) ?? (prefix === '' ? undefined : pattern.exec(prefix + text)))?.groups;
}
