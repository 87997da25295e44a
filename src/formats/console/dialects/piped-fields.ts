import { parseNumber } from '../../framing/numbers.ts';
import type { Field } from '../console-log.ts';

const NAME = /^[A-Za-z][\w ()/%.@+-]{0,79}$/;

/** The `name: number` parts of a line that was split on `|`. Megatron-LM of 2019 left the colon out. */
export function pipedFields(parts: readonly string[]): Field[] {
  const fields: Field[] = [];
  for (const padded of parts) {
    const part = padded.trim();
    // Another rank's line has run into this one, and what follows belongs to its step.
    if (/\biteration +\d+\//.test(part)) break;
    const cut = part.includes(':') ? part.lastIndexOf(':') : part.lastIndexOf(' ');
    const name = part.slice(0, Math.max(0, cut)).trimEnd();
    const value = parseNumber(part.slice(cut + 1).trimStart());
    if (value !== undefined && NAME.test(name)) fields.push([name, value]);
  }
  return fields;
}
