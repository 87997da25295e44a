import { compareJobs } from '../../analysis/comparison/compare.ts';
import { JobAnalysis } from '../../analysis/job-analysis.ts';
import { pathOfJob } from '../../engine/baseline.ts';
import { chooseJob } from '../../engine/job-choice.ts';
import { mapSides, SIDES } from '../../model/comparison.ts';
import { compareDocument } from '../../report/compare-document.ts';
import { compareText } from '../../report/compare-text.ts';
import { toJson } from '../../report/json.ts';
import { UsageError } from '../exit.ts';
import { type JobFlags, jobOptionsOf } from '../job-flags.ts';
import { type LogFlags, logOptionsOf, STDIN } from '../log-flags.ts';
import { print } from '../output.ts';
import { readSide, warnOfProblems } from '../read-logs.ts';
import { separateLogs } from '../separate-logs.ts';

export async function compare(
  baseline: string,
  candidate: string,
  flags: JobFlags & LogFlags & { json?: boolean },
): Promise<void> {
  if (baseline === STDIN && candidate === STDIN) throw new UsageError('only one side can be standard input');
  const options = {
    baseline: await logOptionsOf([baseline], flags),
    candidate: await logOptionsOf([candidate], flags),
  };
  const logs = separateLogs(options.baseline, options.candidate);
  for (const side of SIDES) await readSide(logs[side], options[side].readsStdin);

  const sides = mapSides(logs, (own) => {
    const job = chooseJob(own.jobs, undefined, Date.now() / 1000)!;
    return { name: pathOfJob(own, job), facts: new JobAnalysis(jobOptionsOf(flags)).update(job) };
  });
  const names = mapSides(sides, ({ name }) => name);
  const comparison = compareJobs(mapSides(sides, ({ facts }) => facts));
  const problems = mapSides(logs, (own) => own.problems);
  await print(
    flags.json ? `${toJson(compareDocument(names, comparison, problems))}\n` : compareText(names, comparison),
  );
  if (!flags.json) for (const side of SIDES) warnOfProblems(logs[side], logs[side].logdirs[0]);
}
