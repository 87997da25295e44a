import { inAscii } from './ascii.ts';
import { unstyled } from './style.ts';

export interface Abilities {
  hasColor: boolean;
  hasUnicode: boolean;
}

export function suitedTo({ hasColor, hasUnicode }: Abilities, text: string): string {
  const styled = hasColor ? text : unstyled(text);
  return hasUnicode ? styled : inAscii(styled);
}
