// Finds the objects on a line that is not simply one: several in a row, or a whole one after a torn one.

import { type JsonObject, parseObject } from '../../framing/json.ts';
import { COMMENT } from '../numbered-lines.ts';

/** Each try can cost a pass over the line. */
export const MOST_FAILED_TRIES = 32;

/** Comments and code fences, and the brackets and commas of an array with one object to a line. */
export const isFiller = (text: string): boolean => COMMENT.test(text) || /^[\s[\],]*$/.test(text);

const PYTHON_WORD = /(?<=": ?)(-?nan|-?inf|None|True|False)(?= ?[,}])/g;
const AS_JSON: Record<string, string> = {
  nan: 'NaN',
  '-nan': 'NaN',
  inf: 'Infinity',
  '-inf': '-Infinity',
  None: 'null',
  True: 'true',
  False: 'false',
};

/** Also takes what an f-string or C's printf prints, such as `{"loss": nan, "best": True,}`. */
function parseLoosely(text: string): JsonObject | undefined {
  return parseObject(text) ?? parseObject(text.replace(PYTHON_WORD, (word) => AS_JSON[word]!).replace(/, ?}$/, '}'));
}

export function endOfObject(text: string, from: number): number {
  let depth = 0;
  let isInString = false;
  for (let at = from; at < text.length; at++) {
    const char = text[at];
    if (char === '"') isInString = !isInString;
    else if (isInString) at += char === '\\' ? 1 : 0;
    else if (char === '{') depth++;
    else if (char === '}' && --depth === 0) return at + 1;
  }
  return -1;
}

/**
 * Whether an object after damage is a record, or only a value of the torn record, as in `{"step": 1, "val": {"loss": 2}`.
 * Where it could be a value, it counts as a record only if it starts with the same key as the line.
 */
function startsRecord(text: string, start: number, end: number): boolean {
  if (!/^\s*(\{|$)/.test(text.slice(end))) return false;
  if (!/[:,[]$/.test(text.slice(0, start).trimEnd().slice(-1))) return true;
  const firstKey = /^\s*(\{\s*"[^"]*")/.exec(text)?.[1];
  return firstKey !== undefined && text.startsWith(firstKey, start);
}

export function objectsOn(text: string): { objects: JsonObject[]; isDamaged: boolean } {
  const only = parseObject(text);
  if (only || isFiller(text)) return { objects: only ? [only] : [], isDamaged: false };

  const objects: JsonObject[] = [];
  let isDamaged = false;
  let takenTo = 0;
  for (let start = text.indexOf('{'), failures = 0; start >= 0 && failures < MOST_FAILED_TRIES; ) {
    const end = endOfObject(text, start);
    const followsDamage = !isFiller(text.slice(takenTo, start));
    const mayBeRecord = end > 0 && (!followsDamage || startsRecord(text, start, end));
    const object = mayBeRecord ? parseLoosely(text.slice(start, end)) : undefined;
    if (object) {
      objects.push(object);
      isDamaged ||= followsDamage;
      takenTo = end;
    } else failures++;
    start = text.indexOf('{', object ? end : start + 1);
  }
  return { objects, isDamaged: isDamaged || !isFiller(text.slice(takenTo)) };
}
