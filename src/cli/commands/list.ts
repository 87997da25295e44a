import { nearestHint } from '../../analysis/metrics/unknown-tags.ts';
import { sweepView } from '../../engine/views/sweep.ts';
import { toJson } from '../../report/json.ts';
import { markdownTable, markdownText } from '../../report/markdown.ts';
import { sweepDocument, sweepTables } from '../../report/sweep.ts';
import { table } from '../../report/table.ts';
import { printable } from '../../wording/text.ts';
import { UsageError, warn } from '../exit.ts';
import { type EngineFlags, engineSetupOf } from '../flags/engine.ts';
import { print } from '../output.ts';
import { readExactly, requireData, warnOfProblems } from '../read-logs.ts';

export async function list(
  paths: string[],
  flags: EngineFlags & { json?: boolean; markdown?: boolean },
): Promise<void> {
  const engine = await readExactly(await engineSetupOf(paths, flags));
  warnOfProblems(engine.logs);
  if (engine.logs.jobs.length === 0) requireData(engine.logs);
  const sweep = sweepView(engine, Date.now() / 1000);
  if (flags.run && sweep.jobs.length === 0) throw new UsageError(`no run matches ${flags.run.join(' or ')}`);
  if (flags.by !== undefined && !sweep.by) {
    const tags = engine.logs.store.runs.flatMap((run) => run.tags);
    throw new UsageError(printable(`--by: no job has the tag "${flags.by}"${nearestHint(flags.by, tags)}`));
  }
  if (sweep.by?.isDirectionGuessed)
    warn(`taking the lowest ${sweep.by.label} for the best; --best highest turns that round`);

  if (flags.json) return print(`${toJson(sweepDocument(sweep))}\n`);
  const blocks = sweepTables(sweep).map(({ caption, rows }) =>
    flags.markdown
      ? [markdownText(caption), '', ...markdownTable(rows)]
      : [printable(caption), ...table(rows, Infinity)],
  );
  await print(`${blocks.map((lines) => lines.join('\n')).join('\n\n')}\n`);
}
