// The settings that are one job's own. A report must never hold those of another job in the same folder.

import { posix } from 'node:path';
import { FRAMEWORKS, type Framework } from '../../conventions/cloudai.ts';
import type { SettingsMap } from '../../conventions/settings.ts';
import type { FileLog } from '../../store/file-log.ts';
import type { Job } from '../jobs/job.ts';
import { settingsOf } from '../jobs/settings.ts';
import { filesOldestFirst, startSecOf } from '../jobs/write-order.ts';

/** All that was found in the log directory. */
export interface LogDirectory {
  jobs: readonly Job[];
  files: readonly FileLog[];
}

const isEventFile = ({ origin }: FileLog): boolean => origin.traits.isEventFile === true;
const nameOf = ({ origin }: FileLog): string => posix.basename(origin.path);

/** From the one place where CloudAI reads them; for Megatron-LM, also from the arguments that it prints. */
export function frameworkSettings(job: Job, framework: Framework, logdir: LogDirectory): SettingsMap | undefined {
  if (framework.configFile) return configFileOf(job, framework.configFile, logdir)?.knownSettings;
  const logs = job.runs.flatMap((run) => run.files).filter(({ knownSettings }) => knownSettings.has('num_layers'));
  const events = logs.filter(isEventFile).sort((a, b) => (startSecOf(a) ?? 0) - (startSecOf(b) ?? 0));
  if (events.length > 0) return new Map(events.flatMap((file) => [...file.knownSettings]));
  const consoles = logs.filter(({ origin }) => origin.traits.isConsole);
  return consoles.length > 0 ? settingsOf(consoles) : undefined;
}

/** The nearest above the newest attempt that has one, unless it is nearer to another job's event files. */
function configFileOf(job: Job, name: string, { jobs, files }: LogDirectory): FileLog | undefined {
  const configs = files.filter((file) => nameOf(file) === name && file.knownSettings.size > 0);
  const eventFilesOf = (each: Job): FileLog[] => each.files.filter(isEventFile);
  const others = jobs.filter((other) => other !== job).flatMap(eventFilesOf);
  const logs = eventFilesOf(job).length > 0 ? eventFilesOf(job) : job.files;
  for (const log of filesOldestFirst(logs).reverse()) {
    const above = configs.filter((config) => levelsBelow(config, log) < Infinity);
    const [nearest] = above.sort((a, b) => levelsBelow(a, log) - levelsBelow(b, log));
    if (nearest && !others.some((other) => levelsBelow(nearest, other) < levelsBelow(nearest, log))) return nearest;
  }
  return undefined;
}

/** Infinite for a log outside the folder that `config` speaks for. Megatron-Bridge keeps its own in `configs/`. */
function levelsBelow(config: FileLog, log: FileLog): number {
  const path = posix.relative(config.origin.folder.replace(/\/configs$/, '') || '/', log.origin.folder);
  const names = path.split('/').filter(Boolean);
  return names[0] === '..' ? Infinity : names.length;
}

/** Leaves out the frameworks' files, and a folder of settings that may as well be another job's. */
export function plainSettings(job: Job, { jobs }: LogDirectory): SettingsMap {
  const alternatives = jobs.filter((other) => other !== job && !other.home.startsWith(`${job.home}/`));
  const own = job.contextRuns.filter((run) => !alternatives.some((other) => other.contextRuns.includes(run)));
  const files = [...own, ...job.runs].flatMap((run) => run.files);
  return settingsOf(files.filter((file) => !FRAMEWORKS.some(({ configFile }) => configFile === nameOf(file))));
}
