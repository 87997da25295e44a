// Text as people save it: UTF-8 or UTF-16, with or without a byte-order mark, or Windows-1252.
import { isUtf8 } from 'node:buffer';

export interface Encoding {
  name: 'utf8' | 'utf16le' | 'utf16be';
  /** Bytes per code unit. */
  unit: 1 | 2;
  markBytes: number;
}

/** How many of a file's first bytes settle its encoding. */
export const ENCODING_PROBE_BYTES = 4;

// Node decodes "windows-1252" as Latin-1, which differs in 0x80 to 0x9f.
const WINDOWS_1252_HIGH = '€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ';

export function detectEncoding(head: Buffer): Encoding {
  const [a, b, c, d] = head;
  if (a === 0xef && b === 0xbb && c === 0xbf) return { name: 'utf8', unit: 1, markBytes: 3 };
  if (a === 0xff && b === 0xfe) return { name: 'utf16le', unit: 2, markBytes: 2 };
  if (a === 0xfe && b === 0xff) return { name: 'utf16be', unit: 2, markBytes: 2 };
  if (a && b === 0 && c && d === 0) return { name: 'utf16le', unit: 2, markBytes: 0 };
  if (a === 0 && b && c === 0 && d) return { name: 'utf16be', unit: 2, markBytes: 0 };
  return { name: 'utf8', unit: 1, markBytes: 0 };
}

export function decodeText(bytes: Buffer, from: number, to: number, { name }: Encoding): string {
  if (name === 'utf16le') return bytes.toString(name, from, to);
  if (name === 'utf16be') {
    const whole = Buffer.from(bytes.subarray(from, to - ((to - from) % 2)));
    return whole.swap16().toString('utf16le');
  }
  const text = bytes.toString('utf8', from, to);
  if (!text.includes('\ufffd') || isUtf8(bytes.subarray(from, to))) return text;
  return bytes
    .toString('latin1', from, to)
    .replace(/[\u0080-\u009f]/g, (char) => WINDOWS_1252_HIGH[char.charCodeAt(0) - 0x80]!);
}

/** A whole file, or its head, as text. */
export function decodeFile(bytes: Buffer): string {
  const encoding = detectEncoding(bytes);
  return decodeText(bytes, encoding.markBytes, bytes.length, encoding);
}

/** The non-empty lines of a file's head. The last may be cut short. */
export function headLines(head: Buffer, limit: number): string[] {
  const lines = decodeFile(head).split(/[\r\n]+/, limit + 1);
  return lines.filter((line) => line !== '').slice(0, limit);
}
