// What `check` says: the chosen job's verdict, or every job's, held to the user's demands.
import { compareJobs } from '../../analysis/comparison/compare.ts';
import { gapsOf } from '../../analysis/jobs/gaps.ts';
import type { Job } from '../../analysis/jobs/job.ts';
import { type Demands, judge } from '../../diagnose/judgement.ts';
import type { CheckResult } from '../../report/check-document.ts';
import type { Engine } from '../engine.ts';
import { RECENT_SEC } from '../job-choice.ts';
import { chosenSide, pathOfJob } from './baseline.ts';

type Checked = CheckResult & { isFinal: boolean };

/** On what has been read so far. `isFinal` is false while waiting could change the answer. */
export function checkView(engine: Engine, demands: Demands, nowSec: number): Checked {
  const [chosen, ...rest] = engine.judgedJobs(nowSec);
  const counts = (job: Job): boolean => !engine.isBystander(job) || job.files.some((file) => file.holdsOnlyFailure);
  const others = rest.filter(counts).map((job) => checked(engine, job, demands, nowSec));
  const result = checked(engine, chosen, demands, nowSec);
  const all = [result, ...others];
  const left = rest.length > 0 ? [] : engine.wantedJobs.filter((job) => job !== chosen);
  return {
    ...result,
    others,
    unjudged: left
      .filter((job) => nowSec - job.recency < RECENT_SEC && counts(job))
      .map((job) => engine.logs.jobName(job)),
    isFinal: all.every(({ isFinal }) => isFinal) || all.some(({ judgement }) => judgement.isOk === false),
  };
}

function checked(engine: Engine, job: Job | undefined, demands: Demands, nowSec: number): Checked {
  const { logs, environment } = engine;
  const verdict = engine.verdictOn(job, nowSec);
  const candidate = job && engine.watchOf(job).facts(job);
  const baseline = engine.baseline && chosenSide(engine.baseline, nowSec);
  const comparison = candidate && baseline && compareJobs({ baseline: baseline.facts, candidate });
  const { isFinal, ...judgement } = judge(verdict, candidate, demands, comparison);
  return {
    job: job && logs.jobName(job),
    baseline: engine.baseline && (baseline?.name ?? pathOfJob(engine.baseline.logs, undefined)),
    slurm: environment.slurm?.answer.job,
    storage: job && environment.storage.of(job, nowSec),
    verdict,
    judgement,
    gaps: gapsOf(job),
    problems: logs.problems,
    isFinal,
  };
}
