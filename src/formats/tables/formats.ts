import type { Format } from '../../model/format.ts';
import { csv } from './csv/format.ts';
import { jsonl } from './jsonl/format.ts';

export const tableFormats: readonly Format[] = [jsonl, csv];
