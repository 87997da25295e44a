// The one place that knows blessed-contrib. Its line widget spaces points by index, rounds labels to two decimals and
// takes quadratic time, so lines are drawn straight onto the braille canvas under it.
import Context from 'drawille-canvas-blessed-contrib';
import { DOTS_PER_CELL } from '../../model/chart.ts';

export const DOTS_PER_ROW = 4;
const BLANK_BRAILLE = 0x2800;

export const brailleOf = (dots: number): string => String.fromCharCode(BLANK_BRAILLE + dots);

export type Segment = [fromX: number, fromY: number, toX: number, toY: number];

/** Calls `put` for each cell that the segments touch. They are in dots from the top left. */
export function drawSegments(
  segments: Segment[],
  width: number,
  height: number,
  put: (cell: number, dots: number) => void,
): void {
  const context = new Context(width * DOTS_PER_CELL, height * DOTS_PER_ROW);
  context.beginPath();
  for (const [fromX, fromY, toX, toY] of segments) {
    context.moveTo(fromX, fromY);
    context.lineTo(toX, toY);
  }
  context.stroke();
  const { content } = context.canvas;
  for (let cell = 0; cell < content.length; cell++) if (content[cell] !== 0) put(cell, content[cell]!);
}
