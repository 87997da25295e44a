// One metric of MLflow's file store: lines of `<unix ms> <value> <step>`, such as `1718000000123 0.25 40`.
// The caller of `log_metric` may pass the time in any unit, and often passes seconds.

import type { Format } from '../../../model/format.ts';
import { fromUnixTime } from '../../framing/dates.ts';
import { LineDecoder } from '../../framing/lines.ts';
import { parseNumber } from '../../framing/numbers.ts';
import { headLines } from '../../framing/text.ts';
import { isRunInStore, runFileAt } from './layout.ts';
import { METRIC_TRAITS } from './values.ts';

const VALUE = String.raw`-?(?:\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|inf|nan)`;
/** A dataset's name and digest may follow the step. Two numbers there are a cut line that ran into the next. */
const LINE = new RegExp(String.raw`^(-?\d+) (${VALUE})(?: (-?\d+)(?: (?!${VALUE} -?\d+$)\S.* \S+)?)?$`);
const TYPICAL_LINE = new RegExp(String.raw`^\d{13} ${VALUE} -?\d+(?: |$)`);
const FOLDER = '/metrics/';
const SNIFFED_LINES = 5;

export const mlflowMetric: Format = {
  name: 'mlflow',
  traits: METRIC_TRAITS,
  sniff(path, head) {
    if (!path.includes(FOLDER)) return false;
    const file = runFileAt(path);
    if (file?.kind === 'metrics' && isRunInStore(file.folder)) return true;
    return headLines(head, SNIFFED_LINES).some((line) => TYPICAL_LINE.test(line));
  },
  place: (path) => ({ folder: locate(path).folder, source: 'mlflow' }),
  open(sink, path) {
    const { key } = locate(path);
    let hasSteps = false;
    return new LineDecoder(sink, {
      line(text, offset) {
        const [, timestamp, written = '', step] = LINE.exec(text.trim()) ?? [];
        const value = parseNumber(written);
        // MLflow wrote no step before 1.0. After lines that have one, such a line has lost its end.
        if (value === undefined || (hasSteps && step === undefined)) {
          if (text.trim() !== '') sink.problem('a line that is not a time, a value and a step', offset);
          return;
        }
        hasSteps = step !== undefined;
        sink.series(key).append(Number(step ?? 0), fromUnixTime(Number(timestamp)), value);
      },
    });
  },
};

/** A run's folder may have been copied or linked under another name than its id. */
function locate(path: string): { folder: string; key: string } {
  const file = runFileAt(path);
  if (file?.kind === 'metrics') return file;
  const at = path.lastIndexOf(FOLDER);
  return { folder: path.slice(0, at) || '/', key: path.slice(at + FOLDER.length) };
}
