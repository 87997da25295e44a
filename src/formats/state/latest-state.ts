// Which of a run's trainer_state.json files is the latest. They hold no times, and a copy changes the files' own, so
// steps and histories decide. Only a few kilobytes of each are read.
import { posix } from 'node:path';
import type { Alternative } from '../../model/format.ts';
import { parseObject } from '../framing/json.ts';
import { textOf } from '../framing/text.ts';
import { checkpointStep, isInCheckpoint } from './checkpoint-folder.ts';

export const STATE_NAME = 'trainer_state.json';
const WINDOW_BYTES = 16 * 1024;
/** An entry of `log_history`, such as `{"epoch": 0.5, "loss": 1.25, "step": 40}`. */
const FLAT_OBJECT = /\{[^{}]*\}/g;

interface State<File extends Alternative = Alternative> {
  file: File;
  step: number;
}

/** Best first: the highest step, unless a later attempt has made it stale. At the same step, the top-level file. */
export function latestFirst<File extends Alternative>(files: File[]): File[] {
  const states = files.map((file) => ({ file, step: stepOf(file) }));
  const numbered = states.filter(isNumbered).sort((a, b) => a.step - b.step || byPath(a, b));
  // A resume from checkpoint-40 writes checkpoint-80 again, and leaves checkpoint-120 from the attempt before.
  const highest = numbered.at(-1);
  const latest =
    numbered.find((state, at) => supersedes(state, numbered[at + 1]) && supersedes(state, highest)) ?? highest;
  const isStale = (state: State): boolean =>
    latest !== undefined && (isNumbered(state) ? state.step > latest.step : supersedes(latest, state));
  const isBackup = ({ file }: State): boolean => !isInCheckpoint(file.path) && posix.basename(file.path) !== STATE_NAME;
  return states
    .map((state) => ({ ...state, isLeftBehind: isBackup(state) || isStale(state) }))
    .sort(
      (a, b) =>
        Number(a.isLeftBehind) - Number(b.isLeftBehind) ||
        b.step - a.step ||
        Number(isInCheckpoint(a.file.path)) - Number(isInCheckpoint(b.file.path)) ||
        byPath(a, b),
    )
    .map(({ file }) => file);
}

const isNumbered = ({ file }: State): boolean => checkpointStep(file.path) !== undefined;

const byPath = (a: State, b: State): number => (a.file.path < b.file.path ? -1 : 1);

/** A file that gives no step is tried first: it is either damaged, which is then reported, or written at the end. */
function stepOf(file: Alternative): number {
  const step = checkpointStep(file.path) ?? integerNamed('global_step', textOf(file.read(0, WINDOW_BYTES)));
  return step ?? (isInCheckpoint(file.path) ? -1 : Number.MAX_SAFE_INTEGER);
}

/**
 * Whether `checkpoint` was written after `further`, a state at the same step or a higher one. That is so when the two
 * give different losses for one step, and the attempt that wrote `further` would have overwritten this checkpoint.
 */
function supersedes(checkpoint: State, further: State | undefined): boolean {
  if (!further || further.step < checkpoint.step) return false;
  const endAt = Math.max(0, checkpoint.file.sizeBytes - WINDOW_BYTES);
  const end = textOf(checkpoint.file.read(endAt, WINDOW_BYTES));
  const last = lossesIn(end).at(-1);
  // A history only grows, so the same step lies at nearly the same offset in both files.
  const around = textOf(further.file.read(Math.max(0, endAt - WINDOW_BYTES), 3 * WINDOW_BYTES));
  const others = lossesIn(around).filter(({ step }) => step === last?.step);
  if (others.length === 0 || others.some(({ loss }) => Object.is(loss, last?.loss))) return false;

  const furtherEnd = further.file.read(Math.max(0, further.file.sizeBytes - WINDOW_BYTES), WINDOW_BYTES);
  const saveSteps = integerNamed('save_steps', textOf(furtherEnd));
  return (
    saveSteps === integerNamed('save_steps', end) || (saveSteps !== undefined && checkpoint.step % saveSteps === 0)
  );
}

function lossesIn(text: string): { step: unknown; loss: unknown }[] {
  return (text.match(FLAT_OBJECT) ?? []).flatMap((written) => {
    const { step, loss } = parseObject(written) ?? {};
    return step === undefined || loss === undefined ? [] : [{ step, loss }];
  });
}

/** The 120 of `"global_step": 120`. */
function integerNamed(key: string, text: string): number | undefined {
  const digits = new RegExp(String.raw`"${key}"\s*:\s*"?(\d+)`).exec(text)?.[1];
  return digits === undefined ? undefined : Number(digits);
}
