// Runs many trials and counts what went wrong. Each figure is `{ of, misses }`, and a miss names its seed.
import { FAULTS } from './faults.ts';
import { trial } from './trial.ts';

const alarmsOf = ({ findings }) => findings.filter(({ severity }) => severity !== 'info');
const described = (findings) =>
  findings.map(({ severity, code, evidence }) => `${severity} ${code}: ${evidence}`).join('; ');

/** `missOf` gives words for a miss, and nothing otherwise. */
function figure(trials, missOf) {
  const misses = trials
    .map((one) => ({ seed: one.seed, plan: one.plan, miss: missOf(one) }))
    .filter(({ miss }) => miss);
  return { of: trials.length, misses };
}

function offBy(measured, truth, tolerance) {
  const error = measured / truth - 1;
  return Math.abs(error) <= tolerance ? undefined : `off by ${(100 * error).toFixed(1)}%`;
}

const mistimed = ({ verdict: { speed }, trueStepSec }) =>
  speed?.isSteady ? offBy(speed.stepTimeSec.mean, trueStepSec, 0.02) : 'not steady';

/** Not if it times only one step in N, or if only the clock shows saves so short that they pass for slow steps. */
function showsItsPace({ plan: { source, logEvery, logsLastStepOnly, checkpoint } }) {
  if (source === 'wall') return !(checkpoint?.costInSteps < Math.max(1.5, logEvery / 2));
  return source === 'spans' || logEvery === 1 || !logsLastStepOnly;
}

function unnamed({ fault, verdict }) {
  const isRight = ({ code, step, rank }) =>
    code === fault.code &&
    (fault.step === undefined || Math.abs(step - fault.step) <= fault.near) &&
    (fault.rank === undefined || rank === fault.rank);
  const alarms = alarmsOf(verdict);
  return alarms.some(isRight) ? undefined : `${JSON.stringify(fault)}, but: ${described(alarms)}`;
}

/** A fault may explain other warnings, but no other critical finding. */
function wronglyCritical({ fault, verdict, earlierVerdicts }) {
  const findings = [verdict, ...earlierVerdicts].flatMap(alarmsOf);
  return described(findings.filter(({ severity, code }) => severity === 'critical' && code !== fault?.code));
}

export function figuresFrom(firstSeed, { healthyJobs, jobsPerFault }) {
  let seed = firstSeed;
  const healthy = Array.from({ length: healthyJobs }, () => trial(seed++));
  const faulty = Object.keys(FAULTS).flatMap((code) => Array.from({ length: jobsPerFault }, () => trial(seed++, code)));
  const unfinished = healthy.filter(({ trueEtaSec }) => trueEtaSec > 0);
  return {
    stepTime: figure(healthy, mistimed),
    plainStepTime: figure(healthy.filter(showsItsPace), mistimed),
    eta: figure(unfinished, ({ verdict, trueEtaSec }) => offBy(verdict.etaSec, trueEtaSec, 0.1)),
    faults: figure(faulty, unnamed),
    falseAlarms: figure(healthy, ({ verdict }) => described(alarmsOf(verdict))),
    liveFalseAlarms: figure(healthy, ({ earlierVerdicts }) => described(earlierVerdicts.flatMap(alarmsOf))),
    wrongCriticals: figure([...healthy, ...faulty], wronglyCritical),
  };
}
