import { fit } from './text/width.ts';

export interface Size {
  width: number;
  height: number;
}

export interface Panel {
  width: number;
  /** Each is exactly `width` cells wide. */
  lines: string[];
}

/** Bands from top to bottom, each a row of panels of equal height. */
export type Frame = Panel[][];

export function panel(lines: string[], width: number, height = lines.length): Panel {
  return { width, lines: Array.from({ length: height }, (_, at) => fit(lines[at] ?? '', width)) };
}

export function frameLines(frame: Frame): string[] {
  return frame.flatMap((band) => (band[0]?.lines ?? []).map((_, at) => band.map(({ lines }) => lines[at]).join('')));
}
