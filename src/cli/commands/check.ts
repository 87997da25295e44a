import { setTimeout as sleep } from 'node:timers/promises';
import { Baseline } from '../../engine/baseline.ts';
import { Checker } from '../../engine/checker.ts';
import type { Logs } from '../../engine/logs.ts';
import { checkDocument } from '../../report/check-document.ts';
import { checkText } from '../../report/check-text.ts';
import { toJson } from '../../report/json.ts';
import { type CheckFlags, limitsOf, toleranceOf } from '../check-flags.ts';
import { EXIT, exitOnError, UsageError, warn } from '../exit.ts';
import { type JobFlags, jobOptionsOf } from '../job-flags.ts';
import { baselineOptionsOf, type LogFlags, logOptionsOf } from '../log-flags.ts';
import { print } from '../output.ts';
import { readInto, readSide, warnOfProblems } from '../read-logs.ts';
import { globMatcher } from '../selection.ts';
import { openLogs } from '../separate-logs.ts';

const POLL_MS = 250;

const nowSec = (): number => Date.now() / 1000;

export async function check(paths: string[], flags: CheckFlags & JobFlags & LogFlags): Promise<void> {
  const options = await logOptionsOf(paths, flags);
  const waits = flags.steps !== undefined;
  const demands = { steadySteps: flags.steps, limits: limitsOf(flags), tolerance: toleranceOf(flags) };
  const { candidate: logs, baseline } = openLogs(options, baselineOptionsOf(flags));
  if (baseline) await readSide(baseline);
  if (!waits) await readInto(logs, options.readsStdin);
  const job = jobOptionsOf(flags);
  const checker = new Checker(logs, job, demands, globMatcher(flags.run), baseline && new Baseline(baseline, job));
  if (waits && options.readsStdin) logs.readPipe(process.stdin).catch(exitOnError);
  const checked = waits ? await waitForSteps(logs, baseline, checker, flags) : checker.check(nowSec());
  if (!waits && checked.job === undefined && logs.jobs.length > 0)
    throw new UsageError(`no run matches ${flags.run?.join(' or ')}`);

  const { isOk } = checked.judgement;
  // Set first, so that a reader that closes the pipe early still gets the verdict as the exit code.
  process.exitCode = isOk === undefined ? EXIT.cannotJudge : isOk ? EXIT.ok : EXIT.checkFailed;
  await print(flags.json ? `${toJson(checkDocument(checked))}\n` : checkText(checked, nowSec()));
  if (!flags.json) warnOfProblems(logs);
  if (baseline) warnOfProblems(baseline, flags.baseline);
  if (logs.isPiped) process.stdout.write('', () => process.exit());
}

async function waitForSteps(
  logs: Logs,
  baseline: Logs | undefined,
  checker: Checker,
  { steps, timeout }: CheckFlags,
): Promise<ReturnType<Checker['check']>> {
  const deadlineMs = performance.now() + 1000 * timeout;
  for (let turn = 0; ; turn++) {
    logs.readAll(nowSec());
    baseline?.readAll(nowSec());
    const checked = checker.check(nowSec());
    const hasNoMore = logs.tails.length === 0 && !logs.isPiped;
    if (checked.isFinal || hasNoMore || performance.now() >= deadlineMs) return checked;
    if (turn === 0 && process.stderr.isTTY) warn(`waiting for ${steps} steady steps`);
    await sleep(POLL_MS);
  }
}
