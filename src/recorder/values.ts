// The job's values as strict JSON can hold them, at a bounded size.
import { inspect } from 'node:util';
import { isNativeError } from 'node:util/types';
import { LIMITS } from '../model/limits.ts';

const DEEPEST = 16;
const LONGEST_LIST = 64;
const LONGEST_TEXT = 1000;
const LONGEST_ERROR = 300;

export const nameOf = (name: unknown): string => String(name).slice(0, LONGEST_TEXT);

/** NaN and the infinities become strings, since JSON would turn them into null. */
export const toJsonNumber = (value: number): number | string => (Number.isFinite(value) ? value : String(value));

export function describeError(error: unknown): string {
  try {
    const isError = error instanceof Error || isNativeError(error);
    const text = isError ? `${error.name}: ${error.message}` : typeof error === 'string' ? error : inspect(error);
    return text.trim().split('\n', 1)[0]!.slice(0, LONGEST_ERROR);
  } catch {
    return 'an error that cannot be printed';
  }
}

export function plainSettings(values: object): unknown {
  let valuesLeft: number = LIMITS.settingsPerFile;
  const plain = (value: unknown, parents: readonly object[]): unknown => {
    if (valuesLeft-- <= 0 || typeof value === 'function') return undefined;
    if (value === undefined || value === null || typeof value === 'boolean') return value;
    if (typeof value === 'number') return toJsonNumber(value);
    if (typeof value !== 'object' || value instanceof URL) return nameOf(value);
    if (value instanceof Date) return value.toJSON();
    if (parents.length >= DEEPEST || parents.includes(value) || ArrayBuffer.isView(value)) return undefined;
    const inner = (item: unknown) => plain(item, [...parents, value]);
    if (Array.isArray(value)) return value.slice(0, LONGEST_LIST).map(inner);
    const entries = value instanceof Map ? [...value] : Object.entries(value);
    return Object.fromEntries(entries.map(([key, item]) => [nameOf(key), inner(item)]));
  };
  return plain(values, []);
}
