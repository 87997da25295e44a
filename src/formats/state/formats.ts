import type { Format } from '../../model/format.ts';

export const stateFormats: readonly Format[] = [];
