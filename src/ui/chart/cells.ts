import { plain, type Style } from '../text/style.ts';

/** A grid of characters, each with a style. Later ones cover earlier ones. */
export class Cells {
  private readonly chars: string[];
  private readonly styles: Style[];

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.chars = new Array(width * height).fill(' ');
    this.styles = new Array(width * height).fill(plain);
  }

  putAt(cell: number, char: string, style: Style): void {
    this.chars[cell] = char;
    this.styles[cell] = style;
  }

  put(column: number, row: number, char: string, style: Style): void {
    if (column >= 0 && column < this.width) this.putAt(row * this.width + column, char, style);
  }

  restyle(column: number, row: number, style: Style): void {
    this.styles[row * this.width + column] = style;
  }

  line(row: number): string {
    const { chars, styles } = this;
    let [line, run, style] = ['', '', plain];
    for (let cell = row * this.width; cell < (row + 1) * this.width; cell++) {
      if (chars[cell] !== ' ' && styles[cell] !== style) [line, run, style] = [line + style(run), '', styles[cell]!];
      run += chars[cell];
    }
    return line + style(run);
  }
}
