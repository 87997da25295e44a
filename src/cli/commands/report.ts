import { ConfigError, parseAssignments } from '../../analysis/cloudai/given-config.ts';
import { trainingResults } from '../../analysis/cloudai/results.ts';
import type { Job } from '../../analysis/jobs/job.ts';
import type { Config } from '../../conventions/cloudai.ts';
import { chooseJob } from '../../engine/job-choice.ts';
import type { Logs } from '../../engine/logs.ts';
import { cloudaiJson } from '../../report/cloudai.ts';
import { UsageError, warn } from '../exit.ts';
import { type JobFlags, jobOptionsOf } from '../job-flags.ts';
import { type LogFlags, logOptionsOf } from '../log-flags.ts';
import { print } from '../output.ts';
import { readLogs, requireData, warnOfHeldLines, warnOfProblems } from '../read-logs.ts';
import { globMatcher } from '../selection.ts';

const JOBS_NAMED = 5;

interface ReportFlags extends LogFlags, JobFlags {
  excludeStartSteps?: number;
  profilingSteps?: string;
  excludePostProfilingSteps?: number;
  set?: string[];
  run?: string[];
}

export async function report(paths: string[], flags: ReportFlags): Promise<void> {
  const given = blamingSet(() => ({ ...parseAssignments(flags.set ?? []), ...exclusionsOf(flags) }));
  const logs = await readLogs(await logOptionsOf(paths, flags));
  warnOfProblems(logs);
  warnOfHeldLines(logs);
  requireData(logs);
  const job = pickJob(logs, flags.run);
  const around = { jobs: logs.jobs, files: logs.store.files };
  const results = blamingSet(() => trainingResults(job, around, { given, tags: jobOptionsOf(flags).tags }));
  for (const warning of results.warnings) warn(warning);
  for (const piece of cloudaiJson(results)) await print(piece);
}

function blamingSet<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof ConfigError ? new UsageError(`--set: ${error.message}`) : error;
  }
}

function exclusionsOf({ excludeStartSteps, profilingSteps, excludePostProfilingSteps }: ReportFlags): Config {
  return {
    ...(excludeStartSteps !== undefined && { exclude_start_steps: excludeStartSteps }),
    ...(excludePostProfilingSteps !== undefined && { exclude_post_profiling_steps: excludePostProfilingSteps }),
    ...(profilingSteps !== undefined && profilingWindow(profilingSteps)),
  };
}

function profilingWindow(text: string): Config {
  const [, start = Number.NaN, stop = Number.NaN] = /^(\d{1,15}):(\d{1,15})$/.exec(text)?.map(Number) ?? [];
  if (start <= stop) return { profiling_enabled: true, profiling_start_step: start, profiling_stop_step: stop };
  throw new UsageError(`--profiling-steps takes the first and the last step, as in 20:25, not "${text}"`);
}

function pickJob(logs: Logs, globs: string[] | undefined): Job {
  const wants = globMatcher(globs);
  const wanted = logs.jobs.filter((job) => wants(logs.jobName(job)) || job.runs.some(({ name }) => wants(name)));
  const job = chooseJob(wanted, undefined, Date.now() / 1000);
  if (!job) {
    const names = logs.jobs.slice(0, JOBS_NAMED).map((each) => logs.jobName(each));
    const more = logs.jobs.length > JOBS_NAMED ? ', ...' : '';
    throw new UsageError(`no run matches ${globs?.join(' or ')}; the jobs are ${names.join(', ')}${more}`);
  }
  if (wanted.length > 1)
    warn(`reporting ${logs.jobName(job)}, the most recently active of ${wanted.length} jobs; --run picks another`);
  return job;
}
