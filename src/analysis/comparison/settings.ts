// The hyperparameters that two jobs both log, and that differ.
import { variesWithAttempt } from '../../conventions/settings.ts';
import { spellOut } from '../../conventions/words.ts';
import type { Comparison, SettingChange, Sides } from '../../model/comparison.ts';
import type { SettingValue } from '../../model/sink.ts';

/** One logger keeps a number in 32 bits and another in 64. */
const SAME_NUMBER = 2e-7;

/** Settings that may change at a resume, but are a real choice when two jobs differ in them. */
const CHOSEN =
  /\b(epochs|max steps|total steps|train iters|(num|n) nodes|(model|dataset|optim\w*|scheduler|loss|arch\w*|env) (name|id))\b/;
const OF_THE_ATTEMPT = /\b(uuid|uri|root|files?|git|commit|created|run (group|notes|tags)|mlflow)\b/;
const PATH = /^(\.{0,2}\/|~\/|\w+:\/\/)/;

/** Any other comes after these, and the seed last. */
const LISTED_FIRST = [/\b(lr|learning rate)$/, /\bbatch size\b/];

type Changes = Pick<Comparison, 'changedSettings' | 'sharedSettings' | 'unsharedSettings'>;

/** The names of those that were chosen differently for any two of many jobs, the most important first. */
export function differingSettings(all: ReadonlyMap<string, SettingValue>[]): string[] {
  const firsts = new Map<string, SettingValue>();
  const changes = new Map<string, SettingChange>();
  for (const settings of all) {
    for (const [name, candidate] of settings) {
      const baseline = firsts.get(name);
      if (baseline === undefined) firsts.set(name, candidate);
      else if (!changes.has(name) && !isSame(baseline, candidate))
        changes.set(name, changeOf(name, baseline, candidate));
    }
  }
  return [...changes.values()]
    .filter(({ isIncidental }) => !isIncidental)
    .sort(byImportance)
    .map(({ name }) => name);
}

export function compareSettings(settings: Sides<ReadonlyMap<string, SettingValue>>): Changes {
  const shared = [...settings.candidate.keys()].filter((name) => settings.baseline.has(name));
  const changes = shared.flatMap((name) => {
    const [baseline, candidate] = [settings.baseline.get(name)!, settings.candidate.get(name)!];
    if (isSame(baseline, candidate)) return [];
    return changeOf(name, baseline, candidate);
  });
  return {
    changedSettings: changes.sort(byImportance),
    sharedSettings: shared.length,
    unsharedSettings: {
      baseline: settings.baseline.size - shared.length,
      candidate: settings.candidate.size - shared.length,
    },
  };
}

const changeOf = (name: string, baseline: SettingValue, candidate: SettingValue): SettingChange => ({
  name,
  baseline,
  candidate,
  isIncidental: isIncidental(name, [baseline, candidate]),
});

const byImportance = (a: SettingChange, b: SettingChange): number =>
  placeOf(a) - placeOf(b) || (a.name < b.name ? -1 : 1);

function isSame(a: SettingValue, b: SettingValue): boolean {
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((item, at) => isSame(item, b[at]!));
  if (typeof a === 'string' && typeof b === 'string') return a === b;
  const [x, y] = [asNumber(a), asNumber(b)];
  if (x === undefined || y === undefined) return a === b;
  if (x === y || Object.is(x, y)) return true;
  return !(Number.isInteger(x) && Number.isInteger(y)) && Math.abs(x / y - 1) <= SAME_NUMBER;
}

/** Some loggers keep every value as text, and TensorBoard a flag as 0 or 1. */
function asNumber(value: SettingValue): number | undefined {
  if (typeof value === 'number' || typeof value === 'boolean') return Number(value);
  return typeof value === 'string' && value.trim() !== '' && !Number.isNaN(Number(value)) ? Number(value) : undefined;
}

function isIncidental(name: string, values: SettingValue[]): boolean {
  const words = spellOut(name);
  if (CHOSEN.test(words)) return false;
  const isPath = values.every((value) => typeof value === 'string' && PATH.test(value));
  return isPath || variesWithAttempt(name) || OF_THE_ATTEMPT.test(words);
}

function placeOf({ name, isIncidental }: SettingChange): number {
  const words = spellOut(name);
  const place = LISTED_FIRST.findIndex((pattern) => pattern.test(words));
  if (isIncidental) return LISTED_FIRST.length + 2;
  return place >= 0 ? place : LISTED_FIRST.length + Number(/\bseed\b/.test(words));
}
