import { clamp } from '../../model/clamp.ts';
import { accent } from '../text/style.ts';

/** The first of `height` visible rows: the cursor stays in the middle, except near either end. */
export function firstVisible(cursor: number, total: number, height: number): number {
  return clamp(cursor - (height >> 1), 0, total - height);
}

export function scrollNote(first: number, shown: number, total: number): string | undefined {
  return shown < total ? `${first + 1}-${first + shown} of ${total}` : undefined;
}

export const cursorMark = (isSelected: boolean): string => (isSelected ? accent('›') : ' ');
