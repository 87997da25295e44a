import type { Format } from '../../model/format.ts';

export const trackerFormats: readonly Format[] = [];
