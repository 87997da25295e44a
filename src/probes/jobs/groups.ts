// Groups processes into jobs, so that a launcher, its ranks and their loader workers are one.
import { firstWholeNumber, RANK_VARIABLES } from '../../model/rank-variables.ts';
import { variablesOf } from './readings.ts';
import { isHelper } from './roles.ts';
import type { ProcessTable, ScannedProcess } from './scanner.ts';

const MOST_ANCESTORS = 32;

export interface ProcessGroup {
  root: ScannedProcess;
  /** The root comes first. */
  members: ScannedProcess[];
  ranks: number;
}

export function ancestorsOf({ parentPid }: ScannedProcess, table: ProcessTable): ScannedProcess[] {
  const ancestors: ScannedProcess[] = [];
  for (let each = table.get(parentPid); each && ancestors.length < MOST_ANCESTORS; each = table.get(each.parentPid))
    ancestors.push(each);
  return ancestors;
}

export function groupProcesses(table: ProcessTable): ProcessGroup[] {
  const roots = new Map<ScannedProcess, string>();
  for (const each of table.values()) {
    const root = each.trains ? rootOf(each, table) : undefined;
    if (root) roots.set(root, keyOf(root));
  }
  return groupsUnder(roots, table);
}

/** The job that holds `pid`, or the only one below it. Failing that, the process and its children count as a job. */
export function groupWith(pid: number, groups: ProcessGroup[], table: ProcessTable): ProcessGroup | undefined {
  const named = table.get(pid);
  const holding = groups.find(({ members }) => members.some((member) => member.pid === pid));
  if (holding || !named) return holding;
  const below = groups.filter(({ root }) => ancestorsOf(root, table).includes(named));
  if (below.length === 1) return below[0];
  const roots = new Map([named, ...below.map(({ root }) => root)].map((root) => [root, String(root.pid)]));
  const group = groupsUnder(roots, table).find(({ root }) => root === named)!;
  return { ...group, members: group.members.map((member) => ({ ...member, variables: variablesOf(member.pid) })) };
}

function groupsUnder(roots: Map<ScannedProcess, string>, table: ProcessTable): ProcessGroup[] {
  if (roots.size === 0) return [];
  const children = new Map<number, ScannedProcess[]>();
  for (const each of table.values())
    if (each.role !== 'own' && !roots.has(each)) {
      const siblings = children.get(each.parentPid) ?? [];
      siblings.push(each);
      children.set(each.parentPid, siblings);
    }
  const byKey = new Map<string, ScannedProcess[]>();
  for (const [root, key] of [...roots].sort(([a], [b]) => a.startTicks - b.startTicks || a.pid - b.pid)) {
    const family = new Set([root]);
    for (const member of family) for (const child of children.get(member.pid) ?? []) family.add(child);
    byKey.set(key, [...(byKey.get(key) ?? []), ...family]);
  }
  return [...byKey.values()].map((members) => ({ root: members[0]!, members, ranks: countRanks(members) }));
}

/** A sweep's driver may have a training library loaded too, so a parent is not enough to make two processes one job. */
function rootOf(trainer: ScannedProcess, table: ProcessTable): ScannedProcess | undefined {
  let root = trainer;
  for (const above of ancestorsOf(trainer, table)) {
    const isWorker = above.pid === root.parentPid && (isHelper(root.words) || isSameCommand(root, above));
    if (isWorker && above.role === 'tool') return undefined;
    // Lightning's first rank starts the others, with a rank in their environment.
    const isItsRank = above.trains && root.role !== 'launcher' && localRankOf(root) !== undefined;
    if (above.role === 'launcher' || isWorker || isItsRank) root = above;
  }
  return root;
}

const isSameCommand = (a: ScannedProcess, b: ScannedProcess): boolean => a.words.join(' ') === b.words.join(' ');

const localRankOf = ({ variables }: ScannedProcess): string | undefined => variables.LOCAL_RANK ?? variables.RANK;

/** Roots with the same key are one job. This joins ranks started by hand or by srun, which have no launcher above them. */
function keyOf({ pid, words, variables }: ScannedProcess): string {
  const { RANK, MASTER_ADDR, MASTER_PORT, SLURM_JOB_ID, SLURM_STEP_ID } = variables;
  if (RANK && MASTER_PORT) return `${MASTER_ADDR}:${MASTER_PORT}`;
  return SLURM_STEP_ID ? `${SLURM_JOB_ID}.${SLURM_STEP_ID} ${words.join(' ')}` : String(pid);
}

const rankOf = ({ variables }: ScannedProcess): number =>
  firstWholeNumber(variables, ['LOCAL_RANK', ...RANK_VARIABLES]) ?? 0;

const countRanks = (members: ScannedProcess[]): number =>
  Math.max(1, new Set(members.filter(({ trains }) => trains).map(rankOf)).size);
