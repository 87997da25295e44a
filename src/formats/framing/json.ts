// JSON as Python writes it, with bare NaN, Infinity and -Infinity.

export type JsonObject = Record<string, unknown>;

const STRING_OR_NON_FINITE = /"[^"\\]*(?:\\[\s\S]?[^"\\]*)*(?:"|$)|NaN|Infinity/g;
const NAN_MARK = '\0NaN';

/** Returns undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    if (!text.includes('NaN') && !text.includes('Infinity')) return JSON.parse(text);
    const strict = text.replace(STRING_OR_NON_FINITE, (token) => {
      if (token === 'NaN') return JSON.stringify(NAN_MARK);
      return token === 'Infinity' ? '1e999' : token;
    });
    return JSON.parse(strict, (_, value) => (value === NAN_MARK ? Number.NaN : value));
  } catch (error) {
    // A RangeError is nesting deeper than the stack.
    if (error instanceof SyntaxError || error instanceof RangeError) return undefined;
    throw error;
  }
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function parseObject(text: string): JsonObject | undefined {
  // Each format tries the lines of each file, and an exception costs as much as parsing a hundred.
  if (!text.trimEnd().endsWith('}')) return undefined;
  const value = parseJson(text);
  return isObject(value) ? value : undefined;
}

export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : {});

/** The objects in a list; none if it is no list. */
export const objectsIn = (list: unknown): JsonObject[] => (Array.isArray(list) ? list.filter(isObject) : []);

export const asString = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

export function asFinite(value: unknown): number | undefined {
  return typeof value === 'number' && Number.isFinite(value) ? value : undefined;
}

/** A number, or one of the strings that strict JSON writers use for a non-finite one. */
export function asNumber(value: unknown): number | undefined {
  if (typeof value === 'number') return value;
  return value === 'NaN' || value === 'Infinity' || value === '-Infinity' ? Number(value) : undefined;
}
