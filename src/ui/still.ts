import type { Snapshot } from '../model/snapshot.ts';
import { frameLines, type Size } from './frame.ts';
import { layOut } from './layout.ts';
import { unstyled } from './text/style.ts';
import { INITIAL_VIEW } from './view-state.ts';

/** One frame as text, for `--once`. */
export function stillFrame(snapshot: Snapshot, size: Size, nowSec: number, hasColor: boolean): string {
  const scene = { snapshot, view: INITIAL_VIEW, moment: { nowSec, snapshotAgeSec: 0 }, isInteractive: false };
  const lines = frameLines(layOut(scene, size)).map((line) => (hasColor ? line : unstyled(line)).trimEnd());
  return `${lines.join('\n').trimEnd()}\n`;
}
