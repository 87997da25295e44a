// MLflow's default store: one SQLite file that holds every run.

import { posix } from 'node:path';
import type { PagedFormat } from '../../../model/format.ts';
import { isInteriorPage } from '../sqlite/btree.ts';
import { DatabaseDecoder } from '../sqlite/database-decoder.ts';
import { HEADER_BYTES, MAGIC, usesWal } from '../sqlite/pages.ts';
import { MlflowTables } from './database-tables.ts';
import { METRIC_TRAITS } from './values.ts';

const isNamedForMlflow = (path: string): boolean => /mlflow|mlruns/i.test(posix.basename(path));

/** A long schema goes on in pages anywhere in the file, and a new one can be all in the write-ahead log. */
const mayHideSchema = (head: Buffer): boolean => isInteriorPage(head[HEADER_BYTES]) || usesWal(head);

export function mlflowDatabase(nowMs: () => number): PagedFormat {
  return {
    name: 'mlflow',
    traits: METRIC_TRAITS,
    mode: 'paged',
    sniffIsFinal: true,
    sniff(path, head) {
      if (!head.subarray(0, MAGIC.length).equals(MAGIC)) return posix.basename(path) === 'mlflow.db';
      return isNamedForMlflow(path) || mayHideSchema(head) || head.includes('run_uuid');
    },
    place: (path) => ({ folder: posix.dirname(path), source: 'mlflow' }),
    open(sink, path) {
      const { readers } = new MlflowTables(sink);
      return new DatabaseDecoder(sink, { readers, isKnownByName: isNamedForMlflow(path), nowMs });
    },
  };
}
