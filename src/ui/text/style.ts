// The terminal's own palette, so that it suits light and dark themes alike. Styles do not nest.

export type Style = (text: string) => string;

export const RESET = '\x1b[0m';
// biome-ignore lint/suspicious/noControlCharactersInRegex: it matches escape sequences
export const STYLE_CODE = /\x1b\[[0-9;]*m/g;

const style =
  (code: string): Style =>
  (text) =>
    text === '' ? '' : `\x1b[${code}m${text}${RESET}`;

export const plain: Style = (text) => text;
export const strong = style('1');
export const faint = style('2');
export const accent = style('36');
export const focused = style('1;36');
export const good = style('32');
export const warning = style('1;33');
export const critical = style('1;31');

export const SEPARATOR = faint(' · ');

export const unstyled = (text: string): string => text.replace(STYLE_CODE, '');

const CURVE_STYLES = [accent, style('35'), good, style('33'), style('94'), style('31'), plain];

export const curveStyle = (color: number): Style => CURVE_STYLES[color % CURVE_STYLES.length]!;
