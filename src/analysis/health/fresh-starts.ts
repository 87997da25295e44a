// A step that returns to the first supersedes nothing, since many loops count their steps anew in each epoch.
// It is a restart only if the loss goes back to where it began as well.

import type { Points } from '../../store/points.ts';
import type { Restart } from '../../store/repeated-steps.ts';
import { restartAt } from '../../store/repeated-steps.ts';
import { stretchOf } from './stretch.ts';

const MOST_RETURNS = 200;
const POINTS_BEFORE = 9;
const LEAST_FALL = 0.05;
const LEAST_FALL_NOISES = 4;
const LEAST_SHARE_UNDONE = 0.7;

export function freshStartsIn(loss: Points): Restart[] {
  return loss.rangeStarts
    .slice(1)
    .slice(-MOST_RETURNS)
    .filter((index) => returnsToFirstStep(loss, index) && undoesProgress(loss, index))
    .map((index) => restartAt(loss, index));
}

const returnsToFirstStep = (loss: Points, index: number): boolean =>
  loss.stepAt(index) <= loss.stepAt(0) && loss.stepAt(index) < loss.stepAt(index - 1);

function undoesProgress(loss: Points, index: number): boolean {
  const [first, before, after] = [
    stretchOf(loss, 0, 3),
    stretchOf(loss, index - POINTS_BEFORE, index),
    stretchOf(loss, index, index + 3),
  ];
  if (!first || !before || !after) return false;
  const fall = first.median - before.median;
  const hadFallen = fall > Math.max(LEAST_FALL * Math.abs(first.median), LEAST_FALL_NOISES * before.noise);
  return hadFallen && after.median - before.median >= LEAST_SHARE_UNDONE * fall;
}

/** Where the points since the steps last went back begin. Steps do not descend from there on. */
export const lastAscentStart = (points: Points): number =>
  points.rangeStarts.findLast((index) => index > 0 && points.stepAt(index) < points.stepAt(index - 1)) ?? 0;
