// A JSON object with a list for each metric, as Keras's history is saved: {"loss": [0.9, 0.7], "val_loss": [1.0, 0.8]}
import type { SequentialFormat } from '../../../model/format.ts';
import { LIMITS } from '../../../model/limits.ts';
import type { Sink } from '../../../model/sink.ts';
import { asNumber, type JsonObject } from '../../framing/json.ts';
import { jsonDocumentDecoder, LARGEST_DOCUMENT_BYTES } from '../../framing/json-document.ts';
import { textOf } from '../../framing/text.ts';
import { Column, emptyRow } from '../column.ts';
import { layoutOf } from '../layout.ts';
import { meaningOf } from '../names.ts';
import { quote } from '../numbered-lines.ts';
import { Points } from '../points.ts';

const START = /^\s*\{\s*"[^"]{1,200}"\s*:\s*\[/;
const LIST_NAME = /"([^"]{1,200})"\s{0,16}:\s{0,16}\[/g;
/** A list of text, lists or objects, or a nested object, which is what Ludwig's statistics are made of. */
const NO_PLAIN_LIST = /\[\s*(?:[[{]|"(?!NaN|-?Infinity))|:\s*\{/;

const namesLoss = (name: string): boolean => meaningOf(name.replace(/losses/i, 'loss')).isLoss;

export const jsonHistory: SequentialFormat = {
  name: 'json',
  traits: {},
  mode: 'whole',
  sniff(_, head, sizeBytes) {
    const text = textOf(head);
    if (!START.test(text) || NO_PLAIN_LIST.test(text)) return false;
    const names = Array.from(text.matchAll(LIST_NAME), ([, name]) => name!);
    const meanings = names.map(meaningOf);
    if (meanings.some(({ isOfDataSet, isHyperparameter }) => isOfDataSet || isHyperparameter)) return false;
    // A long history's loss may lie past the head.
    const isCut = sizeBytes > head.length;
    return names.some(namesLoss) || (isCut && meanings.every(({ isMetric, axisKind }) => isMetric || axisKind));
  },
  open: (sink) => jsonDocumentDecoder(sink, LARGEST_DOCUMENT_BYTES, (history) => readHistory(sink, history)),
};

function readHistory(sink: Sink, history: JsonObject): void {
  const lists = Object.entries(history).filter(
    (entry): entry is [string, unknown[]] => Array.isArray(entry[1]) && entry[1].length > 0,
  );
  const [lossName, losses] = lists.find(([name]) => namesLoss(name)) ?? [];
  if (!losses) return;
  const inStep = lists.filter(([name, list]) => {
    if (list.length === losses.length) return true;
    const lengths = `${quote(name)} has ${list.length} values and ${quote(lossName!)} has ${losses.length}`;
    sink.problem(`${lengths}, so its steps are unknown and it is skipped`);
    return false;
  });
  // The axis, the series that the store takes, and one more, which makes the store report its limit.
  const kept = inStep.slice(0, LIMITS.seriesPerFile + 2);
  const layout = layoutOf(kept.map(([name]) => new Column(name)));
  const points = new Points(sink);
  const row = { ...emptyRow(), width: kept.length };
  for (let index = 0; index < losses.length; index++) {
    for (const [at, [, list]] of kept.entries()) {
      const item = list[index];
      const value = asNumber(item);
      row.values[at] = value ?? Number.NaN;
      row.texts[at] = value !== undefined ? undefined : typeof item === 'string' ? item : '';
    }
    points.write(layout, row, { line: 1, offset: 0 });
  }
}
