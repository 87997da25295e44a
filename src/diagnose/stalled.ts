import { formatClock, formatCount, formatDuration } from '../model/quantities.ts';
import type { Rule } from './rule.ts';

export const stalled: Rule = {
  code: 'stalled',
  judge({ step, totalSteps, stepsLeft, openSpan }, { state, silentSec, gapSec, writer }) {
    if (state === 'idle' && stepsLeft === undefined)
      return 'the logs do not say whether the job had more to do; --total-steps would';
    if (state === 'idle' && gapSec === undefined) return 'the logs do not show how often data should come';
    if (state !== 'stalled') return [];

    const of = totalSteps === undefined ? '' : ` of ${formatCount(totalSteps)}`;
    const where = [openSpan && `in ${openSpan.group.name}`, step !== undefined && `at step ${formatCount(step)}${of}`]
      .filter(Boolean)
      .join(' ');
    const usually = gapSec === undefined ? '' : `, where it came every ${formatDuration(gapSec)}`;
    const process = writer && `; process ${writer.pid} is ${writer.isSuspended ? 'suspended' : 'still there'}`;
    // A process can go on to other work after its training has ended.
    const isSure = openSpan !== undefined || stepsLeft !== undefined || writer?.isSuspended;
    const action = !writer
      ? 'See whether the job is still alive.'
      : writer.isSuspended
        ? `Continue it: kill -CONT ${writer.pid}.`
        : `See where it waits: py-spy dump -p ${writer.pid}.`;
    const evidence = `no data for ${formatClock(silentSec)} ${where}${usually}${process ?? ''}`;
    return [{ severity: isSure ? 'critical' : 'warning', step, evidence, action }];
  },
};
