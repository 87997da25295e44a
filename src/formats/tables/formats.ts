import type { Format } from '../../model/format.ts';
import { csv } from './csv/format.ts';
import { jsonHistory } from './json/history.ts';
import { jsonRecords } from './json/records.ts';
import { jsonl } from './jsonl/format.ts';

export const tableFormats: readonly Format[] = [jsonl, jsonRecords, jsonHistory, csv];
