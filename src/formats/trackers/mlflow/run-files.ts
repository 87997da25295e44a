// The files that describe a run in MLflow's file store. Each is rewritten in place.

import { posix } from 'node:path';
import { parseDocument } from 'yaml';
import type { Format } from '../../../model/format.ts';
import type { Sink } from '../../../model/sink.ts';
import { parsePythonLiteral } from '../../framing/settings.ts';
import { textOf } from '../../framing/text.ts';
import { wholeFileDecoder } from '../../framing/whole-file.ts';
import { isRunInStore, RUN_NAME_TAG, runFileAt } from './layout.ts';
import { outcomeOf, TRAITS } from './values.ts';

/** MLflow itself allows a param 6,000 characters. */
const LARGEST_FILE_BYTES = 1024 * 1024;

export const mlflowMeta: Format = {
  name: 'mlflow',
  traits: TRAITS,
  mode: 'whole',
  sniff(path, head) {
    if (!path.endsWith('/meta.yaml')) return false;
    return isRunInStore(posix.dirname(path)) || (head.includes('artifact_uri:') && head.includes('lifecycle_stage:'));
  },
  place: (path) => ({ folder: posix.dirname(path), source: 'mlflow' }),
  open: (sink) => wholeFileDecoder(sink, LARGEST_FILE_BYTES, (bytes) => readMeta(sink, bytes)),
};

/** A param, or the tag that is the only place where older versions keep a run's name. */
export const mlflowValue: Format = {
  name: 'mlflow',
  traits: TRAITS,
  mode: 'whole',
  sniff(path) {
    const file = runFileAt(path);
    return file?.kind === 'params' || (file?.kind === 'tags' && file.key === RUN_NAME_TAG);
  },
  place: (path) => ({ folder: runFileAt(path)!.folder, source: 'mlflow' }),
  open(sink, path) {
    const { kind, key } = runFileAt(path)!;
    return wholeFileDecoder(sink, LARGEST_FILE_BYTES, (bytes) => {
      const text = textOf(bytes);
      if (text.includes('\0')) sink.leftover('a value with zero bytes in it is skipped', 0, 'damage');
      else if (kind === 'params') sink.settings({ [key]: parsePythonLiteral(text) });
      else sink.facts({ runName: text });
    });
  },
};

function readMeta(sink: Sink, bytes: Buffer): void {
  // The failsafe schema keeps a name such as `1e3` as text.
  const meta = parseDocument(textOf(bytes), { schema: 'failsafe', uniqueKeys: false });
  const fieldOf = (key: string): string | undefined => {
    const value = meta.get(key);
    return typeof value === 'string' && value !== '' && !value.includes('\0') ? value : undefined;
  };
  const status = fieldOf('status');
  if (meta.errors.length > 0 || status === undefined) {
    sink.leftover("the run's description is cut short or damaged", 0, 'damage');
    return;
  }
  sink.facts({ runName: fieldOf('run_name') ?? fieldOf('name'), outcome: outcomeOf(status) });
  if (fieldOf('lifecycle_stage') !== 'deleted') return;
  sink.facts({ isDeleted: true });
  sink.leftover('this run is marked as deleted in MLflow, so it is hidden', 0, 'note');
}
