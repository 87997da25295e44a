// A data set's labels and captions can be named like logs, and are too many to open. So a large group of similar names
// is sampled. The rest are opened if the sample holds logs, or as far as the walker's budget goes.

import { posix } from 'node:path';
import { clamp } from '../model/clamp.ts';
import type { Child, Children } from './folder-children.ts';

/** The smallest groups. One of folders must be larger, since each folder that is missed can hold a whole run. */
const FEWEST_FILES = 16;
const FEWEST_FOLDERS = 256;
const FEWEST_OF_ONE_LENGTH = 256;
const SAMPLES = { least: 3, share: 0.01, most: 256 };
/** For each log that is found in a group, this many of its names are opened. */
const OPENED_PER_LOG = 256;

const NUMBER_OR_ID = /[0-9a-f]{8,}(?:-[0-9a-f]{4,}){0,4}|\d+/g;
const HINTS_AT_LOG = /log|loss|metric|train|eval|hist|event|trace|result|progress|stat|out|run|conf|arg|param/i;

export interface NameGroup {
  /** What the names have in common: `img_#.json`. */
  pattern: string;
  taken: Child[];
  waiting: Child[];
}

export class SimilarNames {
  /** Only the groups that still have unopened names. */
  groups: NameGroup[] = [];
  /** All that are to be opened, in a group or not. */
  taken: Child[] = [];
  /** Those that are in no group. */
  ungrouped: ReadonlySet<Child> = new Set();

  /** Call with each new listing of the folder. What was taken stays taken, and new names get a sample of their own. */
  sample(children: Children): void {
    const takenBefore = new Set(this.taken.map(({ name }) => name));
    const waitedBefore = new Set(this.groups.flatMap(({ waiting }) => waiting.map(({ name }) => name)));
    const { groups, ungrouped } = groupsAmong(children);
    const taken = new Set(ungrouped);
    this.ungrouped = new Set(ungrouped);
    this.groups = [];
    for (const [pattern, members] of groups) {
      const newcomers = members.filter(({ name }) => !takenBefore.has(name) && !waitedBefore.has(name));
      const count = clamp(Math.floor(SAMPLES.share * newcomers.length), SAMPLES.least, SAMPLES.most);
      for (const sample of spreadOver(newcomers, count)) taken.add(sample);
      for (const member of takenBefore.size > 0 ? members : []) if (takenBefore.has(member.name)) taken.add(member);
      const waiting = members.filter((member) => !taken.has(member));
      if (waiting.length > 0) this.groups.push({ pattern, waiting, taken: members.filter((each) => taken.has(each)) });
    }
    this.taken = children.kept.filter((child) => taken.has(child));
  }

  /** Takes up to `count` more of a group, and returns them. */
  take(group: NameGroup, count: number): Child[] {
    const more = new Set(spreadOver(group.waiting, count));
    group.waiting = group.waiting.filter((child) => !more.has(child));
    group.taken = [...group.taken, ...more];
    this.taken = [...this.taken, ...more];
    this.groups = this.groups.filter(({ waiting }) => waiting.length > 0);
    return [...more];
  }
}

/** How many more of a group to open, for the logs that were found in it. */
export const moreToOpen = ({ taken }: NameGroup, holdsLog: (child: Child) => boolean): number =>
  OPENED_PER_LOG * taken.filter(holdsLog).length - taken.length;

/** The first and the last are among them: often only the first or last rank prints. */
function spreadOver(children: Child[], count: number): Child[] {
  if (children.length <= count) return children;
  return Array.from(
    { length: count },
    (_, at) => children[Math.round((at * (children.length - 1)) / (count - 1 || 1))]!,
  );
}

const stemOf = (name: string): string => name.slice(0, name.length - posix.extname(name).length);

function groupsAmong({ kept, passedOver }: Children): { groups: Map<string, Child[]>; ungrouped: Child[] } {
  const groups = new Map<string, Child[]>();
  let ungrouped = kept;
  const gather = (fewest: number, patternOf: (name: string) => string | undefined): void => {
    if (ungrouped.length < fewest) return;
    const byPattern = new Map<string | undefined, Child[]>();
    for (const child of ungrouped) {
      const own = patternOf(child.name);
      const pattern = own && (child.type === 'folder' ? `${own}/` : own);
      if (!byPattern.get(pattern)?.push(child)) byPattern.set(pattern, [child]);
    }
    ungrouped = [];
    for (const [pattern, members] of byPattern) {
      const isGroup = members.length >= (pattern?.endsWith('/') ? FEWEST_FOLDERS : fewest);
      if (pattern !== undefined && isGroup) groups.set(pattern, members);
      else for (const member of members) ungrouped.push(member);
    }
  };

  gather(FEWEST_FILES, (name) => name.replace(NUMBER_OR_ID, '#'));
  // `a red barn.txt` beside `a red barn.jpg`.
  const stems = new Set(ungrouped.length < FEWEST_FILES ? [] : [...passedOver.values()].flat().map(stemOf));
  gather(FEWEST_FILES, (name) =>
    stems.has(stemOf(name)) && !HINTS_AT_LOG.test(name) ? `*${posix.extname(name)}` : undefined,
  );
  // Random ids, such as `xK3_ab9Q-Zw.json`, share only their length.
  gather(FEWEST_OF_ONE_LENGTH, (name) =>
    HINTS_AT_LOG.test(name) ? undefined : '?'.repeat(stemOf(name).length) + posix.extname(name),
  );
  return { groups, ungrouped };
}
