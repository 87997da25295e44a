// The Hugging Face Trainer's trainer_state.json. Each checkpoint has one, and each holds the whole history so far.
import { posix } from 'node:path';
import type { Format } from '../../model/format.ts';
import { PREFERENCE } from '../../model/format-traits.ts';
import type { Sink } from '../../model/sink.ts';
import { asObject, isObject, type JsonObject, parseObject } from '../framing/json.ts';
import { finiteIn, jsonDocumentDecoder, LARGEST_DOCUMENT_BYTES, numberIn } from '../framing/json-document.ts';
import { flattenSettings } from '../framing/settings.ts';
import { textOf } from '../framing/text.ts';
import { isInCheckpoint } from './checkpoint-folder.ts';
import { latestFirst, STATE_NAME } from './latest-state.ts';

/** The keys before `log_history` are few and short. */
const SNIFFED_BYTES = 4096;
const SETTINGS = 'max_steps num_train_epochs train_batch_size logging_steps eval_steps save_steps'.split(' ');

export const trainerState: Format = {
  name: 'trainer-state',
  traits: { preference: PREFERENCE.checkpoint },
  mode: 'whole',
  sniff(path, head) {
    if (posix.basename(path) === STATE_NAME) return !isAnotherDocument(textOf(head));
    const start = textOf(head.subarray(0, SNIFFED_BYTES));
    return /^\s*\{/.test(start) && /"log_history"\s*:\s*\[/.test(start) && /"global_step"\s*:/.test(start);
  },
  place(path) {
    const folder = posix.dirname(path);
    return { folder: isInCheckpoint(path) ? posix.dirname(folder) : folder, source: STATE_NAME };
  },
  rankAlternatives: latestFirst,
  open: (sink) => jsonDocumentDecoder(sink, LARGEST_DOCUMENT_BYTES, (state) => readState(state, sink)),
};

/** Other trainers use the name for a few counters of their own. */
function isAnotherDocument(head: string): boolean {
  return !head.includes('"log_history"') && parseObject(head) !== undefined;
}

function readState(state: JsonObject, sink: Sink): void {
  const history = state.log_history;
  if (!Array.isArray(history)) {
    sink.leftover('its log_history is not a list', 0, 'damage');
    return;
  }
  let isFinished = false;
  for (const [index, item] of history.entries()) {
    const entry = asObject(item);
    const step = finiteIn(entry.step);
    if (step === undefined) {
      sink.problem(`entry ${index + 1} of log_history has no step`);
      continue;
    }
    appendNumbers(entry, step, sink);
    // The closing entry has `train_runtime`. It stays in the history of a run that is resumed after it finished.
    isFinished = 'train_runtime' in entry || (isFinished && !('loss' in entry));
  }
  const given = Object.fromEntries(
    SETTINGS.filter((name) => name in state).map((name) => [name, finiteIn(state[name])]),
  );
  sink.settings(flattenSettings({ ...asObject(state.trial_params), ...given }));
  sink.facts({ step: finiteIn(state.global_step), totalSteps: positive(state.max_steps) });
  if (isFinished) sink.facts({ outcome: { state: 'finished' } });
}

function appendNumbers(entry: JsonObject, step: number, sink: Sink): void {
  for (const [name, item] of Object.entries(entry)) {
    // `evaluate` gives `{"accuracy": 0.9}`, and scripts often log that under a name of their own.
    const values = isObject(item)
      ? Object.entries(item).map(([key, value]) => [`${name}.${key}`, value])
      : [[name, item]];
    for (const [tag, written] of values as [string, unknown][]) {
      const value = numberIn(written);
      if (value !== undefined && tag !== 'step') sink.series(tag).append(step, Number.NaN, value);
    }
  }
}

function positive(value: unknown): number | undefined {
  const number = finiteIn(value);
  return number !== undefined && number > 0 ? number : undefined;
}
