import { hostname } from 'node:os';
import { Baseline } from '../../engine/baseline.ts';
import { Checker } from '../../engine/checker.ts';
import { Outside } from '../../engine/outside.ts';
import { checkDocument } from '../../report/check-document.ts';
import { checkText } from '../../report/check-text.ts';
import { toJson } from '../../report/json.ts';
import { type CheckFlags, limitsOf, toleranceOf } from '../check-flags.ts';
import { waitForVerdict } from '../check-wait.ts';
import { EXIT, exitOnError, UsageError, warn } from '../exit.ts';
import { type JobFlags, jobOptionsOf } from '../job-flags.ts';
import { baselineOptionsOf, type LogFlags, logOptionsOf } from '../log-flags.ts';
import { print } from '../output.ts';
import type { OutsideFlags } from '../outside-flags.ts';
import { readInto, readSide, warnOfProblems } from '../read-logs.ts';
import { globMatcher } from '../selection.ts';
import { openLogs } from '../separate-logs.ts';
import { SlurmLink } from '../slurm-link.ts';

export async function check(paths: string[], flags: CheckFlags & JobFlags & LogFlags & OutsideFlags): Promise<void> {
  if (paths.length === 0 && flags.job === undefined)
    throw new UsageError('name a log directory, or a Slurm job with --job (see --help)');
  const options = await logOptionsOf(paths, flags);
  const demands = { steadySteps: flags.steps, limits: limitsOf(flags), tolerance: toleranceOf(flags) };
  const { candidate: logs, baseline } = openLogs(options, baselineOptionsOf(flags));
  const outside = new Outside(logs, hostname());
  const slurm = flags.job === undefined ? undefined : new SlurmLink(flags.job, outside);
  await slurm?.open();
  if (baseline) await readSide(baseline);
  const waits = flags.steps !== undefined || slurm?.isQueued === true;
  if (!waits) await readInto(logs, options.readsStdin, slurm !== undefined);
  else if (options.readsStdin) logs.readPipe(process.stdin).catch(exitOnError);

  const job = jobOptionsOf(flags);
  const wantsRun = globMatcher(flags.run);
  const checker = new Checker(logs, job, demands, {
    wantsRun,
    outside,
    baseline: baseline && new Baseline(baseline, job),
  });
  const checked = await waitForVerdict({ logs, baseline, checker, outside, slurm }, waits ? flags.timeout : 0, flags);
  if (!waits && checked.job === undefined && logs.jobs.length > 0)
    throw new UsageError(`no run matches ${flags.run?.join(' or ')}`);

  const { isOk } = checked.judgement;
  // Set first, so that a reader that closes the pipe early still gets the verdict as the exit code.
  process.exitCode = isOk === undefined ? EXIT.cannotJudge : isOk ? EXIT.ok : EXIT.checkFailed;
  const nowSec = Date.now() / 1000;
  await print(flags.json ? `${toJson(checkDocument(checked, nowSec))}\n` : checkText(checked, nowSec));
  if (!flags.json) warnOfProblems(logs);
  if (baseline) warnOfProblems(baseline, flags.baseline);
  if (outside.slurm?.failure) warn(`--job: ${outside.slurm.failure}`);
  // A pipe, or a question to Slurm, may still be open.
  if (logs.isPiped || slurm) process.stdout.write('', () => process.exit());
}
