// Every job, ranked: what `list` prints.
import { isSeed, seedGroups } from '../../analysis/comparison/seeds.ts';
import { differingSettings } from '../../analysis/comparison/settings.ts';
import { chooseRanked, contendersOf, sortValue, standingBy } from '../../analysis/comparison/standings.ts';
import type { SettingValue } from '../../model/sink.ts';
import type { Sweep, SweepJob } from '../../model/sweep.ts';
import { Run } from '../../store/run.ts';
import { naturalKey } from '../../wording/text.ts';
import type { Engine } from '../engine.ts';
import { sortedBy } from '../sorted-by.ts';

export function sweepView(engine: Engine, nowSec: number): Sweep {
  const judged = engine.wantedJobs.map((job) =>
    Run.briefly(job.runs, () => {
      const watch = engine.watchOf(job);
      const facts = watch.facts(job);
      return {
        name: engine.logs.jobName(job),
        verdict: watch.verdict(job, nowSec),
        settings: facts.settings,
        contenders: contendersOf(facts, engine.options.ranking ?? {}),
      };
    }),
  );
  const by = chooseRanked(judged.map(({ contenders }) => contenders));
  const settingNames = differingSettings(judged.map(({ settings }) => settings));
  const byName = sortedBy(judged, ({ name }) => naturalKey(name)).map(
    ({ name, verdict: { state, step, stepUnit, findings }, settings, contenders }): SweepJob => ({
      name,
      state,
      step,
      stepUnit,
      ...standingBy(by, contenders),
      findings: [...new Set(findings.map(({ code }) => code))],
      settings: picked(settings, settingNames),
    }),
  );
  const jobs = sortedBy(byName, ({ best }) => sortValue(best, by?.direction));
  const groups = seedGroups(jobs, settingNames).map(({ members, ...spread }) => ({
    ...spread,
    jobs: members.map(({ name }) => name),
    settings: picked(
      members[0]!.settings,
      settingNames.filter((name) => !isSeed(name)),
    ),
  }));
  return { by, settingNames, jobs, groups: sortedBy(groups, ({ mean }) => sortValue(mean, by?.direction)) };
}

const picked = (settings: ReadonlyMap<string, SettingValue>, names: string[]): Map<string, SettingValue> =>
  new Map(names.flatMap((name) => (settings.has(name) ? [[name, settings.get(name)!]] : [])));
