import { endedSecOf } from '../../analysis/health/outcome.ts';
import type { JobFacts } from '../../analysis/job-facts.ts';
import { groupByActivity, oddRank } from '../../analysis/spans/rank-activity.ts';
import { mergeStacks } from '../../analysis/stacks/merge.ts';
import { Engine } from '../../engine/engine.ts';
import type { MergedStacks, RankStack } from '../../model/stacks.ts';
import { thisHost } from '../../probes/log-host.ts';
import { pySpyFrames } from '../../probes/py-spy.ts';
import { rankProcesses } from '../../probes/rank-processes.ts';
import { toJson } from '../../report/json.ts';
import { stacksDocument } from '../../report/stacks-document.ts';
import { pySpyAdvice, stackLines, stackWords } from '../../wording/stacks.ts';
import { printable } from '../../wording/text.ts';
import { warn } from '../exit.ts';
import { engineSetupOf } from '../flags/engine.ts';
import type { LogFlags } from '../flags/logs.ts';
import { print } from '../output.ts';
import { readEverything, requireData, requireLogdirs } from '../read-logs.ts';

export async function stacks(paths: string[], flags: LogFlags & { json?: boolean }): Promise<void> {
  const engine = Engine.open(await engineSetupOf(paths, flags));
  await readEverything(engine);
  requireLogdirs(engine.logs);
  requireData(engine.logs);
  const nowSec = Date.now() / 1000;
  const job = engine.chooseJob(nowSec);
  const facts = job && engine.watchOf(job).facts(job);
  const merged = facts?.stacks ?? (facts ? await askPySpy(facts) : mergeStacks([]));
  const isOver = facts?.stacks !== undefined && facts.outcome?.state !== undefined;
  const untilSec = isOver ? endedSecOf(facts.job, facts.outcome) : nowSec;

  if (flags.json) return print(`${toJson(stacksDocument(merged, untilSec))}\n`);
  if (merged.groups.length === 0) return;
  const summary = `${isOver ? 'when the job ended: ' : ''}${stackWords(merged, untilSec).join('; ')}`;
  await print(`${[summary, '', ...stackLines(merged, untilSec, Infinity)].map(printable).join('\n')}\n`);
}

async function askPySpy({ job, ranks }: JobFacts): Promise<MergedStacks> {
  const processes = rankProcesses(
    job.files.map(({ origin: { path }, knownFacts: { host, pid } }) => ({ path, host, pid })),
  );
  const odd = oddRank(groupByActivity(ranks));
  const found: RankStack[] = [];
  const refusals = new Map<string, string[]>();
  for (const { pid, rank } of processes) {
    const frames = await pySpyFrames(pid);
    if (typeof frames !== 'string') found.push({ rank, host: thisHost(), frames });
    else refusals.set(frames, [...(refusals.get(frames) ?? []), `rank ${rank}: py-spy dump -p ${pid}`]);
  }
  if (processes.length === 0) warn('the job has recorded no stack, and none of its processes was found on this host');
  for (const [reason, commands] of refusals) {
    warn(`the job has recorded no stack, and ${reason}`);
    if (!odd) for (const command of commands) warn(command);
  }
  if (odd && !found.some(({ rank }) => rank === odd.rank)) warn(pySpyAdvice(odd));
  return mergeStacks(found, ranks.length > 0 ? ranks : processes);
}
