// CRC-32C, eight bytes a turn. It runs over every byte of an event file.

export const CRC_TABLES = new Int32Array(8 * 256);
for (let byte = 0; byte < 256; byte++) {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0x82f63b78 : 0);
  CRC_TABLES[byte] = crc;
}
for (let at = 256; at < CRC_TABLES.length; at++)
  CRC_TABLES[at] = (CRC_TABLES[at - 256]! >>> 8) ^ CRC_TABLES[CRC_TABLES[at - 256]! & 255]!;

export const CRC_START = -1;

export function extendCrc(state: number, view: DataView, from: number, to: number): number {
  const table = CRC_TABLES;
  let crc = state;
  let at = from;
  for (; at + 8 <= to; at += 8) {
    const low = view.getInt32(at, true) ^ crc;
    const high = view.getInt32(at + 4, true);
    crc =
      table[1792 + (low & 255)]! ^
      table[1536 + ((low >>> 8) & 255)]! ^
      table[1280 + ((low >>> 16) & 255)]! ^
      table[1024 + (low >>> 24)]! ^
      table[768 + (high & 255)]! ^
      table[512 + ((high >>> 8) & 255)]! ^
      table[256 + ((high >>> 16) & 255)]! ^
      table[high >>> 24]!;
  }
  for (; at < to; at++) crc = table[(crc ^ view.getUint8(at)) & 255]! ^ (crc >>> 8);
  return crc;
}

/** TFRecord's masked form of a finished CRC, as a signed 32-bit integer. */
export function maskCrc(state: number): number {
  const crc = ~state;
  return (((crc >>> 15) | (crc << 17)) + (0xa282ead8 | 0)) | 0;
}
