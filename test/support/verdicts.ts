import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { Checker } from '../../src/engine/checker.ts';
import { attach } from './logs.ts';

/** Makes every file look as if it was last written at `sec`. */
export function writtenAt(logdir, sec) {
  for (const name of readdirSync(logdir, { recursive: true })) utimesSync(join(logdir, name), sec, sec);
  return logdir;
}

export const verdictNow = (watched, options = {}) =>
  new Checker(watched.logs, options, { limits: new Map() }).check(watched.nowSec).verdict;

export const verdictOf = async (logdir, options = {}) => verdictNow(await attach(logdir), options);

export const codesOf = ({ findings }) => findings.map(({ code, severity }) => `${code} ${severity}`);
