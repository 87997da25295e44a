// Jobs that differ only by their seed.

import { spellOut } from '../../conventions/words.ts';
import type { SettingValue } from '../../model/sink.ts';
import type { SeedSpread } from '../../model/sweep.ts';
import { settingText } from '../../wording/comparison.ts';
import { groupBy } from '../group-by.ts';
import { mean } from '../numbers/robust.ts';

/** `lr_0.1/seed_2`, `small-seed=2` */
const SEED_IN_NAME = /(?<![a-z])seed[-_=]?\d+/gi;

export const isSeed = (name: string): boolean => /\b(seed|random state)\b/.test(spellOut(name));

interface Member {
  name: string;
  settings: ReadonlyMap<string, SettingValue>;
  best?: number;
}

/** `differing` names the settings that differ in the sweep. Jobs with no value or no seed are left out. Empty if no seeds repeat a job. */
export function seedGroups<Each extends Member>(
  jobs: readonly Each[],
  differing: readonly string[],
): (SeedSpread & { members: Each[] })[] {
  const [seeds, others] = [differing.filter(isSeed), differing.filter((name) => !isSeed(name))];
  const hasSeed = ({ name, settings }: Member): boolean =>
    name.search(SEED_IN_NAME) >= 0 || seeds.some((seed) => settings.has(seed));
  const keyOf = ({ name, settings }: Member): string => {
    const stem = name.replace(SEED_IN_NAME, '\0');
    const values = others.map((each) => (settings.has(each) ? exactText(settings.get(each)!) : null));
    return JSON.stringify([stem === name ? '' : stem, values]);
  };
  const groups = groupBy(
    jobs.filter((job) => job.best !== undefined && hasSeed(job)),
    keyOf,
  );
  if (![...groups.values()].some((members) => members.length > 1)) return [];
  return [...groups.values()].map((members) => {
    const values = members.map(({ best }) => best!);
    const centre = mean(values);
    const std = Math.sqrt(mean(values.map((value) => (value - centre) ** 2)));
    return { members, count: members.length, mean: centre, std };
  });
}

/** A number is rounded, since one logger keeps it in 32 bits and another in 64. */
const exactText = (value: SettingValue): string =>
  typeof value === 'number' ? settingText(value) : JSON.stringify(value);
