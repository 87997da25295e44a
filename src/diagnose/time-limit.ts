import { type CheckpointSchedule, checkpointSchedule } from '../analysis/hardware/checkpoints.ts';
import { formatClock, formatCount } from '../wording/quantities.ts';
import type { Rule } from './rule.ts';

export const timeLimit: Rule = {
  code: 'time_limit',
  judge(facts, { state }, { slurm, storage, nowSec }) {
    if (!slurm) return "it takes Slurm's time limit; --job gives it";
    if (state !== 'running') return 'the job is not running';
    if (slurm.limitSec === undefined) return [];
    const { step, totalSteps, stepsLeft, secPerStepAhead, speed } = facts;
    if (step === undefined || stepsLeft === undefined) return 'it takes the total steps; --total-steps gives them';
    if (secPerStepAhead === undefined || !speed?.isSteady) return 'the speed has not settled';
    const leftSec = Math.max(0, slurm.limitSec - nowSec);
    const lateSec = stepsLeft * secPerStepAhead - leftSec;
    if (lateSec <= 0) return [];

    const stepAt = (sec: number): number => Math.floor(step + (sec - nowSec) / secPerStepAhead);
    const reached = `at about step ${formatCount(stepAt(nowSec + leftSec))} of ${formatCount(totalSteps!)}`;
    const saved = savedWords(checkpointSchedule(facts, storage), slurm.limitSec, stepAt);
    return [
      {
        severity: 'warning',
        evidence: `the time limit comes in ${formatClock(leftSec)}, ${reached} and ${formatClock(lateSec)} before the ETA; ${saved}`,
        action: 'Ask for more time, or be ready to resume.',
      },
    ];
  },
};

function savedWords(
  schedule: CheckpointSchedule | undefined,
  limitSec: number,
  stepAt: (sec: number) => number,
): string {
  if (!schedule) return 'no checkpoint has been seen, so all of it may be lost';
  const { lastSec, lastStep, periodSec } = schedule;
  const savesToCome = periodSec ? Math.floor((limitSec - lastSec) / periodSec) : 0;
  const finalSec = lastSec + savesToCome * (periodSec ?? 0);
  const lost = `losing ${formatClock(limitSec - finalSec)} of work`;
  if (savesToCome > 0) return `the last checkpoint will hold about step ${formatCount(stepAt(finalSec))}, ${lost}`;
  const holds = lastStep === undefined ? 'is the one already saved' : `holds step ${formatCount(lastStep)}`;
  return `${periodSec ? '' : 'unless another comes, '}the last checkpoint ${holds}, ${lost}`;
}
