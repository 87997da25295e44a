import { StringDecoder } from 'node:string_decoder';
import type { Decoder } from '../../model/format.ts';
import { detectEncoding, ENCODING_PROBE_BYTES } from '../framing/encoding.ts';
import { CarryOver } from './carry-over.ts';

/** Lets a decoder that works on the bytes of UTF-8 read UTF-16 too. Its offsets then count the converted bytes. */
export function inAnyEncoding(utf8: Decoder): Decoder {
  let chosen: Decoder | undefined;
  return {
    push(bytes, offset, atEnd) {
      if (!chosen && bytes.length < ENCODING_PROBE_BYTES) return offset;
      if (!chosen) {
        const { name } = detectEncoding(bytes);
        chosen = name === 'utf8' ? utf8 : fromUtf16(utf8, name === 'utf16be');
      }
      return chosen.push(bytes, offset, atEnd);
    },
  };
}

function fromUtf16(utf8: Decoder, isBigEndian: boolean): Decoder {
  const text = new StringDecoder('utf16le');
  const converted = new CarryOver(utf8);
  return {
    push(bytes, offset, atEnd) {
      const units = Buffer.from(bytes.subarray(0, bytes.length & ~1));
      converted.write(Buffer.from(text.write(isBigEndian ? units.swap16() : units)), atEnd);
      return offset + units.length;
    },
  };
}
