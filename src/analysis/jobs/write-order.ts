// The order in which files were written. The times and steps inside them decide it wherever they can, because copying
// a folder changes its files' times and the order of those times.

import { PREFERENCE } from '../../model/format-traits.ts';
import { isDate, SAME_FILE_TIME_SEC } from '../../store/arrivals.ts';
import type { FileLog } from '../../store/file-log.ts';
import { naturalKey } from '../../wording/text.ts';
import { largest, smallest } from '../numbers/robust.ts';

/** When the newest data of the files was written, if they say so or we saw it arrive. */
export function knownWriteSec(files: readonly FileLog[]): number | undefined {
  const sec = largest(files.map(({ arrivals }) => arrivals.writtenSec ?? -Infinity));
  return sec === -Infinity ? undefined : sec;
}

export const fileTimeSec = (files: readonly FileLog[]): number =>
  largest(files.map(({ onDisk }) => onDisk.modifiedSec));

/** Groups the items whose file times are too close to tell apart. `sec` is the newest file time in a group. */
export function groupByFileTime<Item>(
  items: readonly Item[],
  filesOf: (item: Item) => readonly FileLog[],
): { sec: number; items: Item[] }[] {
  const groups: { sec: number; items: Item[] }[] = [];
  const timed = items.map((item) => ({ item, sec: fileTimeSec(filesOf(item)) }));
  for (const { item, sec } of timed.sort((a, b) => b.sec - a.sec)) {
    const group = groups.at(-1);
    if (group && group.sec - sec <= SAME_FILE_TIME_SEC) group.items.push(item);
    else groups.push({ sec, items: [item] });
  }
  return groups;
}

/** When each item was last written. One without dates is taken to be as new as the newest that shares its file time. */
export function writeTimes<Item>(
  items: readonly Item[],
  filesOf: (item: Item) => readonly FileLog[],
): Map<Item, number> {
  const times = new Map<Item, number>();
  for (const group of groupByFileTime(items, filesOf)) {
    const groupSec = knownWriteSec(group.items.flatMap(filesOf)) ?? group.sec;
    for (const item of group.items) times.set(item, knownWriteSec(filesOf(item)) ?? groupSec);
  }
  return times;
}

/** Among items of one time, a better logger comes later, then one that starts at a later step, then a later name. */
export function oldestFirst<Item>(items: readonly Item[], filesOf: (item: Item) => readonly FileLog[]): Item[] {
  if (items.length < 2) return [...items];
  const keyed = [...writeTimes(items, filesOf)].map(([item, sec]) => {
    const files = filesOf(item);
    const preference = smallest(files.map(({ origin }) => origin.traits.preference ?? PREFERENCE.none));
    return { item, sec, preference, step: firstStepIn(files) ?? -1, name: sortableName(files[0]) };
  });
  return keyed
    .sort((a, b) => a.sec - b.sec || b.preference - a.preference || a.step - b.step || compareText(a.name, b.name))
    .map(({ item }) => item);
}

export const filesOldestFirst = (files: readonly FileLog[]): FileLog[] => oldestFirst(files, (file) => [file]);

/** When a log began. One that holds no data yet may say so in its name: `events.out.tfevents.1760000000.node.7.0`. */
export function startSecOf(file: FileLog): number | undefined {
  return [file.firstSec, Number(/tfevents\.(\d+)[^/]*$/.exec(file.origin.path)?.[1])].find(isDate);
}

function firstStepIn(files: readonly FileLog[]): number | undefined {
  const step = smallest(files.map(({ firstStep }) => firstStep));
  return Number.isFinite(step) ? step : undefined;
}

const sortableNames = new WeakMap<FileLog, string>();

/** Pads numbers, so that `slurm-9.out` comes before `slurm-10.out`. */
function sortableName(file: FileLog | undefined): string {
  if (!file) return '';
  const { path, folder } = file.origin;
  const name = sortableNames.get(file) ?? naturalKey(`${path}\0${folder}`);
  sortableNames.set(file, name);
  return name;
}

const compareText = (a: string, b: string): number => Number(a > b) - Number(a < b);
