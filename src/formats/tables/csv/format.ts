// CSV and TSV, from Lightning, Keras, Ultralytics, Catalyst or anyone's own loop, and as spreadsheets save them again.

import { posix } from 'node:path';
import type { Format } from '../../../model/format.ts';
import { PREFERENCE, PYTHON_BUFFERING } from '../../../model/format-traits.ts';
import { longerHeadFor } from '../long-lines.ts';
import { meaningOf } from '../names.ts';
import { numberedLines, type Place, report } from '../numbered-lines.ts';
import { Points } from '../points.ts';
import { DecimalMarks } from './decimal-marks.ts';
import { type Header, readHeader } from './header.ts';
import { Records } from './records.ts';
import { sniffTable, standsAlone, TABLE_NAME } from './sniff.ts';
import { Table } from './table.ts';

export const csv: Format = {
  name: 'csv',
  traits: { preference: PREFERENCE.table, buffering: PYTHON_BUFFERING, namesRuns: true },
  hasPlainLines: true,
  sniff: sniffTable,
  longerHeadBytes: longerHeadFor(TABLE_NAME),
  open(sink, path) {
    const points = new Points(sink);
    const marks = new DecimalMarks();
    let table: Table | undefined;

    const record = (text: string, place: Place): void => {
      const header = table ? table.take(text, place) : readHeader(text);
      if (!header) return;
      if (!table) for (const { name } of header.layout.columns) points.garbled.allow(name);
      table?.release(0);
      nameDownloadedSeries(header, path);
      table = new Table(header, sink, points, marks);
    };
    const records = new Records({
      record,
      standsAlone: (line) => standsAlone(line, table?.header),
      unclosed: (place) => report(sink, place, 'a quote is never closed, so the row is skipped'),
    });

    return numberedLines(sink, {
      bytes: (line, place) => !records.open && (table?.takeNumbers(line, place) ?? false),
      line: (text, place) => records.line(text, place),
      caughtUp() {
        const place = records.open?.place;
        if (place)
          sink.leftover(`line ${place.line}: a quote is still open, so the row is held back`, place.offset, 'note');
        table?.describeHeld();
      },
    });
  },
};

/** TensorBoard's download is `Wall time,Step,Value`, with the tag only in its name: `run-train-tag-loss.csv`. */
function nameDownloadedSeries({ layout }: Header, path: string): void {
  const column = layout.columns[layout.series[0] ?? -1];
  if (layout.series.length !== 1 || column?.meaning.role !== 'value') return;
  const { name } = posix.parse(path);
  column.name = /[-_,]tag[-_](.+)$/.exec(name)?.[1] ?? (meaningOf(name).isMetric ? name : column.name);
}
