import { clamp } from '../../model/clamp.ts';
import { accent, faint } from '../text/style.ts';

/** Exactly `width` cells, filled to `share`. */
export function meter(share: number, width: number): string {
  const filled = Math.round(clamp(share, 0, 1) * width);
  return accent('█'.repeat(filled)) + faint('░'.repeat(width - filled));
}

/** At most `width` cells. It is lower than a row, so that bars on neighbouring rows stay apart. */
export const shareBar = (share: number, width: number): string =>
  accent('▆'.repeat(Math.round(clamp(share, 0, 1) * width)));
