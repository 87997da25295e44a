import { cutEnd, cutMiddle } from '../text/width.ts';

/** Such as `> /work/train.py:88 in refresh_cache`. */
export const TRACEBACK_FRAME = /^([> ] +)([^:]+:\d+)( in .+)?$/;
const INSTALLED = /^.*\/(?:site|dist)-packages\//;

/** A frame gives up the middle of its path before its line or its function. */
export function cutTracebackLine(text: string, width: number): string {
  const [, start = '', place, name = ''] = TRACEBACK_FRAME.exec(text) ?? [];
  if (place === undefined) return cutEnd(text, width);
  const room = Math.max(width >> 1, width - start.length - name.length);
  return cutEnd(start + cutMiddle(place.replace(INSTALLED, '…/'), room) + name, width);
}
