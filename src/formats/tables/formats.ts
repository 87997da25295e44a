import type { Format } from '../../model/format.ts';

export const tableFormats: readonly Format[] = [];
