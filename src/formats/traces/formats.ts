import type { Format } from '../../model/format.ts';
import { chromeTrace } from './chrome/format.ts';

export const traceFormats: readonly Format[] = [chromeTrace];
