// Draws a captured terminal as SVG. Blocks, lines and braille are shapes, so the picture needs no particular font.
import xterm from '@xterm/headless';

const CELL = { width: 8, height: 16 };
const MARGIN = 10;

/** @typedef {{ background: string, text: string, palette: string[] }} Theme */

/** @type {Record<string, Theme>} */
export const THEMES = {
  dark: {
    background: '#14161b',
    text: '#d4d7dd',
    palette: ['#14161b', '#f0626d', '#62c073', '#e0b341', '#5c9cf5', '#c678dd', '#3fc1d1', '#d4d7dd'],
  },
  light: {
    background: '#ffffff',
    text: '#1f2328',
    palette: ['#1f2328', '#cd3131', '#00913a', '#949800', '#0451a5', '#bc05bc', '#0598bc', '#8c8c8c'],
  },
};

/** Which of a cell's edges a line reaches: left, right, up, down. */
const LINES = new Map(Object.entries({ '─': 'lr', '│': 'ud', '├': 'udr', '┤': 'udl', '└': 'ur', '┬': 'lrd' }));
const BRAILLE_DOTS = [
  [0, 0],
  [0, 1],
  [0, 2],
  [1, 0],
  [1, 1],
  [1, 2],
  [0, 3],
  [1, 3],
];

/**
 * @param {string} captured as `tmux capture-pane -e` prints it
 * @param {{ width: number, height: number }} size
 * @param {Theme} theme
 * @returns {Promise<string>}
 */
export async function pictureOf(captured, { width, height }, theme) {
  const terminal = new xterm.Terminal({ cols: width, rows: height, allowProposedApi: true });
  await new Promise((resolve) =>
    terminal.write(captured.replace(/\n$/, '').replaceAll('\n', '\r\n'), () => resolve(undefined)),
  );
  /** @type {Map<string, { path: string, texts: Map<number, [number, string][]> }>} */
  const layers = new Map();
  let backgrounds = '';
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const cell = terminal.buffer.active.getLine(row)?.getCell(column);
      const [x, y] = [column * CELL.width, row * CELL.height];
      if (cell && !cell.isBgDefault())
        backgrounds += `<path fill="${colorOf(cell.getBgColor(), cell.isBgRGB(), theme)}" d="${box(x, y, CELL.width, CELL.height)}"/>`;
      const char = cell?.getChars().trim();
      if (!cell || !char) continue;
      const color = cell.isFgDefault() ? theme.text : colorOf(cell.getFgColor(), cell.isFgRGB(), theme);
      const opacity = (cell.isDim() ? 0.55 : 1) * (char === '░' ? 0.3 : 1);
      const style = `fill="${color}"${opacity < 1 ? ` opacity="${opacity.toFixed(2)}"` : ''}${cell.isBold() ? ' font-weight="bold"' : ''}`;
      const layer = layers.get(style) ?? { path: '', texts: new Map() };
      layers.set(style, layer);
      const shape = shapeOf(char, x, y);
      if (shape) layer.path += shape;
      else layer.texts.set(y, [...(layer.texts.get(y) ?? []), [x, char]]);
    }
  }
  const groups = [...layers].map(([style, { path, texts }]) => {
    const glyphs = [...texts].flatMap(([y, chars]) =>
      wordsOf(chars).map(([x, word]) => `<text x="${x}" y="${y + 12}">${escaped(word)}</text>`),
    );
    return `<g ${style}>${path && `<path d="${path}"/>`}${glyphs.join('')}</g>`;
  });
  const [across, down] = [width * CELL.width + 2 * MARGIN, height * CELL.height + 2 * MARGIN];
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="${-MARGIN} ${-MARGIN} ${across} ${down}" width="${across}" height="${down}" font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="13.3">
<rect x="${-MARGIN}" y="${-MARGIN}" width="${across}" height="${down}" rx="6" fill="${theme.background}"/>${backgrounds}
${groups.join('\n')}
</svg>
`;
}

/** Each word is placed by itself, so that a font of another width cannot shift the columns. @param {[number, string][]} chars */
function wordsOf(chars) {
  /** @type {[number, string][]} */
  const words = [];
  for (const [x, char] of chars) {
    const last = words.at(-1);
    if (last && last[0] + last[1].length * CELL.width === x) last[1] += char;
    else words.push([x, char]);
  }
  return words;
}

/** @type {(x: number, y: number, width: number, height: number) => string} */
const box = (x, y, width, height) => `M${x} ${y}h${width}v${height}h${-width}z`;

/** @type {(text: string) => string} */
const escaped = (text) => text.replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`);

/** @type {(char: string, x: number, y: number) => string | undefined} */
function shapeOf(char, x, y) {
  const code = char.charCodeAt(0);
  const eighths = char === '░' ? 8 : '▁▂▃▄▅▆▇█'.indexOf(char) + 1;
  if (eighths > 0) return box(x, y + CELL.height - 1 - 1.75 * eighths, CELL.width, 1.75 * eighths);
  if (code >= 0x2800 && code <= 0x28ff)
    return BRAILLE_DOTS.map(([across = 0, down = 0], bit) =>
      code & (1 << bit) ? box(x + 1 + 4 * across, y + 1 + 4 * down, 2.4, 2.4) : '',
    ).join('');
  /** @type {Record<string, string>} */
  const arms = {
    l: box(x, y + 8, 5, 1),
    r: box(x + 4, y + 8, 4, 1),
    u: box(x + 4, y, 1, 9),
    d: box(x + 4, y + 8, 1, 8),
  };
  return LINES.get(char)?.replace(/./g, (arm) => arms[arm] ?? '');
}

/** @type {(value: number, isRgb: boolean, theme: Theme) => string} */
function colorOf(value, isRgb, { palette, text }) {
  if (isRgb) return `#${value.toString(16).padStart(6, '0')}`;
  if (value < 16) return palette[value % 8] ?? text;
  const levels =
    value >= 232
      ? [0, 0, 0].map(() => 8 + 10 * (value - 232))
      : [36, 6, 1].map((unit) => [0, 95, 135, 175, 215, 255][Math.floor((value - 16) / unit) % 6]);
  return `rgb(${levels.join(',')})`;
}
