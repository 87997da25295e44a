// The few members of a trace document that matter. They are searched for, not parsed, because Kineto copies a user's
// metadata between them without checking that it is JSON.

type Member =
  /** `length` reaches past the bracket of `traceEvents`, and up to the brace of `distributedInfo`. */
  | { name: 'traceEvents' | 'distributedInfo'; length: number }
  | { name: 'baseTimeNanoseconds'; nanoseconds: number }
  /** A member of an event, so the list of events has been missed. */
  | { name: 'ph' };

const LOOKAHEAD_BYTES = 96;
const INITIALS = [...'tbdp'].map((letter) => letter.charCodeAt(0));
const MEMBER = /^"(?:(traceEvents)"\s*:\s*\[|(distributedInfo)"\s*:\s*(?=\{)|ph"\s*:\s*"\w")/;
const BASE_TIME = /^"baseTimeNanoseconds"\s*:\s*"?(\d[\d.e+]*)[\s,}"]/;
const UNFINISHED = /^"\w*(?:"\s*(?::\s*"?[\w.+]*)?)?$/;

/** The member whose name's opening quote is at `at`, or `cut` when more bytes are needed to tell. */
export function memberAt(bytes: Buffer, at: number): Member | 'cut' | undefined {
  if (at + 1 < bytes.length && !INITIALS.includes(bytes[at + 1]!)) return undefined;
  const text = bytes.toString('latin1', at, at + LOOKAHEAD_BYTES);
  const base = BASE_TIME.exec(text);
  if (base) return { name: 'baseTimeNanoseconds', nanoseconds: Number(base[1]) };
  const [match, events, distributed] = MEMBER.exec(text) ?? [];
  if (match === undefined) return text.length < LOOKAHEAD_BYTES && UNFINISHED.test(text) ? 'cut' : undefined;
  if (!events && !distributed) return { name: 'ph' };
  return { name: events ? 'traceEvents' : 'distributedInfo', length: match.length };
}
