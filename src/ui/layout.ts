// Arranges a frame for a size. Detail drops by priority, nothing overflows, and no size is refused.

import { footerLine } from './footer.ts';
import { type Frame, heightOf, joined, panel, type Size } from './frame.ts';
import { FEWEST_ROWS_FOR_HINTS, headerLines, SHORT } from './header/header.ts';
import { findingDetails, openedFinding } from './panes/finding-details.ts';
import type { Scene } from './scene.ts';
import { chartScreen } from './screens/chart.ts';
import { helpScreen } from './screens/help.ts';
import { panesScreen } from './screens/panes.ts';
import { runsScreen } from './screens/runs.ts';

export function layOut(scene: Scene, { width, height }: Size): Frame {
  const { view, isInteractive, notice } = scene;
  const hasFooter = isInteractive && height > 1 && (height >= FEWEST_ROWS_FOR_HINTS || view.isTyping || notice);
  const bottom = hasFooter ? [footerLine(scene, width)] : [];
  const top = headerLines(scene, { width, height }).slice(0, height - bottom.length);
  const bodySize = { width, height: height - top.length - bottom.length };
  const body = bodySize.height > 0 ? bodyOf(scene, bodySize, height < SHORT) : [];
  const blank = panel([], width, bodySize.height - body.reduce((rows, band) => rows + heightOf(band), 0));
  return joined([[panel(top, width)], ...body, [blank], [panel(bottom, width)]]);
}

/** The top of a frame, if nothing below it changes as time passes without new data. */
export function onlyClockLines(scene: Scene, size: Size): string[] | undefined {
  const { job, hardware } = scene.snapshot;
  const hasClock =
    job?.spans.rows.some(({ openSinceSec }) => openSinceSec !== undefined) ||
    hardware.nodes.some(({ state }) => state === 'silent');
  return hasClock ? undefined : headerLines(scene, size);
}

function bodyOf(scene: Scene, size: Size, isShort: boolean): Frame {
  const { helpTop, screen } = scene.view;
  const whole = (lines: string[]): Frame => [[panel(lines, size.width, size.height)]];
  if (helpTop !== undefined) return whole(helpScreen(helpTop, screen, size));
  const finding = openedFinding(scene.view, scene.snapshot);
  if (finding) return whole(findingDetails(finding, scene.view.opened!.top, size));
  if (screen === 'panes') return panesScreen(scene, size, isShort);
  return whole((screen === 'chart' ? chartScreen : runsScreen)(scene, size));
}
