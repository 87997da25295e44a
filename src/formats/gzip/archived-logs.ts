// Logs that logrotate or their owner has gzipped. A data set can be thousands of gzipped shards, so only fitting
// names are tried, and a head is inflated once for all formats.
import { crc32 } from 'node:zlib';
import { type Format, HEAD_BYTES, type SequentialFormat } from '../../model/format.ts';
import { isNamedLikeConsoleLog } from '../console/recognise.ts';
import { gzipped } from './format.ts';
import { inflatedHead, isGzip } from './stream.ts';

const LOG_NAME = /tfevents[^/]*$|\.(csv|tsv|jsonl|ndjson)([.-][\d._-]+)?$/i;

const isAppended = (format: Format): format is SequentialFormat => (format.mode ?? 'append') === 'append';

/** The gzipped forms of those of `formats` that grow by appending. */
export function archivedLogs(formats: readonly Format[]): Format[] {
  let last: { crc: number; head: Buffer } | undefined;
  return formats.filter(isAppended).map((format) => ({
    ...gzipped(format, { holdsBack: false }),
    sniff(path, head) {
      if (!path.endsWith('.gz') || !isGzip(head)) return false;
      const plainPath = path.slice(0, -'.gz'.length);
      if (!LOG_NAME.test(plainPath) && !isNamedLikeConsoleLog(plainPath)) return false;
      const crc = crc32(head);
      if (last?.crc !== crc) last = { crc, head: inflatedHead(head, HEAD_BYTES) };
      return last.head.length > 0 && format.sniff(plainPath, last.head, last.head.length);
    },
  }));
}
