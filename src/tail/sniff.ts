import { type Format, HEAD_BYTES } from '../model/format.ts';
import type { OpenFile } from './open-file.ts';

const headBuffer = Buffer.allocUnsafeSlow(HEAD_BYTES);

/** Recognises a file by its head, which is all that a file that is no log ever costs. */
export function sniff(
  file: OpenFile,
  path: string,
  formats: readonly Format[],
): { format?: Format; headBytes: number } {
  const head = withoutZeroTail(file.read(headBuffer, 0));
  const format = head.length === 0 ? undefined : formats.find((each) => each.sniff(path, head, file.sizeBytes));
  return { format, headBytes: head.length };
}

/** One zero can end a UTF-16 line. A longer run may not have been written yet. */
function withoutZeroTail(head: Buffer): Buffer {
  let end = head.length;
  while (end > 0 && head[end - 1] === 0) end--;
  return head.length - end > 1 ? head.subarray(0, end) : head;
}
