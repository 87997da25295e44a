import { formatCount } from '../model/quantities.ts';
import type { Rule } from './rule.ts';

/** The first row that matches the cause wins. */
const ACTIONS: readonly [RegExp, string][] = [
  [/cuda.*out of memory|OutOfMemoryError/i, 'Lower the batch size, or turn on activation checkpointing.'],
  [/\boom|out.of.memory|\bMemoryError/i, 'Ask for more host memory, or use fewer loader workers.'],
  [/nccl|watchdog/i, 'Look for the rank that died or hung first.'],
  [/time limit|preempt|node fail/i, 'Resume from the last checkpoint.'],
  [/\b(kill|signal\b|cancel|SIG(KILL|TERM|INT|HUP))/i, 'If nobody meant to stop it, look for an out-of-memory kill.'],
];

export const crashed: Rule = {
  code: 'crashed',
  judge({ ending, step, totalSteps, stepsLeft = 0, loggingInterval = 1 }, { state }) {
    if (state === 'idle') return 'the logs do not say how the job ended';
    if (!ending) return [];
    const at =
      step === undefined
        ? ''
        : ` at step ${formatCount(step)}${totalSteps === undefined ? '' : ` of ${formatCount(totalSteps)}`}`;
    if (state === 'failed') {
      const who = ending.rank === undefined ? 'the job' : `rank ${ending.rank}`;
      const action = ACTIONS.find(([pattern]) => pattern.test(ending.cause ?? ''))?.[1] ?? `See ${ending.file}.`;
      return [
        {
          severity: 'critical',
          step,
          rank: ending.rank,
          evidence: `${who} failed${at}${ending.cause ? `: ${ending.cause}` : ''}`,
          action,
        },
      ];
    }
    // nv-one-logger closes its spans during an exception just as it does at a clean end.
    if (ending.format !== 'one-logger' || stepsLeft < loggingInterval) return [];
    return [
      { severity: 'warning', step, evidence: `the job ended${at} without saying why`, action: 'See its console log.' },
    ];
  },
};
