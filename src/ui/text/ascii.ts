// For terminals without UTF-8, or without our glyphs. Each character keeps its width, so no layout changes.
import { widthOf } from './width.ts';

const GLYPHS = '▁▂▃▄▅▆▇█░─│├└┤┬●○▲▸◆×›·…≈±µ°↑↓←→';
const STAND_INS = '_.,-=+*#.-||`++*o!+#x>-~~+u ^v<>';
const UPPER_DOTS = 0x1b;
const LOWER_DOTS = 0xe4;

export const inAscii = (text: string): string => text.replace(/\P{ASCII}/gu, standInFor);

function standInFor(char: string): string {
  const dots = char.charCodeAt(0) - 0x2800;
  if (dots >= 0 && dots < 256) return dots & UPPER_DOTS ? (dots & LOWER_DOTS ? ':' : "'") : '.';
  return STAND_INS[GLYPHS.indexOf(char)] ?? '?'.repeat(widthOf(char));
}
