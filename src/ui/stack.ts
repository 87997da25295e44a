// Shares a column's rows among its panes.
import { type Panel, panel, type Size } from './frame.ts';

/** A pane takes `least` rows before any takes more, and no more than `most`. */
export interface Slot {
  least: number;
  most: number;
  draw(width: number, height: number): string[];
}

export const fixed = (lines: string[]): Slot => ({ least: lines.length, most: lines.length, draw: () => lines });

/** Shares out the rows in turn. Those that a pane turns out not to use stay blank at the bottom. */
export function stack(slots: Slot[], { width, height }: Size): Panel {
  const heights = slots.map(({ least }) => least);
  const share = (among: Slot[]): void => {
    let spare = height - heights.reduce((sum, rows) => sum + rows, 0);
    for (let before = -1; spare !== before; ) {
      before = spare;
      for (const [at, slot] of slots.entries()) {
        if (spare <= 0 || !among.includes(slot) || heights[at]! >= slot.most) continue;
        heights[at]!++;
        spare--;
      }
    }
  };
  const drawAll = (): string[][] => slots.map(({ draw }, at) => (heights[at]! > 0 ? draw(width, heights[at]!) : []));
  share(slots.filter(({ least }) => least > 0));
  share(slots);
  let drawn = drawAll();
  // A pane that fell back to one line gives the rest of its rows to the others.
  const shrunk = slots.filter((_, at) => drawn[at]!.length < heights[at]!);
  if (shrunk.length > 0) {
    for (const [at, lines] of drawn.entries()) heights[at] = lines.length;
    share(slots.filter((slot) => !shrunk.includes(slot)));
    drawn = drawAll();
  }
  return panel(drawn.flat(), width, height);
}
