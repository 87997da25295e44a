import type { Catalogue } from '../model/format.ts';
import { chromeTrace } from './chrome/format.ts';
import { oneLogger } from './one-logger.ts';
import { passOver } from './pass-over.ts';
import { tfevents } from './tfevents/format.ts';

export interface CatalogueOptions {
  /** Regular expressions with named groups, which turn lines of a console log into metrics. */
  patterns?: string[];
}

/** The first format to recognise a file reads it, so the specific ones come before the general. */
export function catalogue(_options: CatalogueOptions = {}): Catalogue {
  return { formats: [tfevents, oneLogger, chromeTrace], passOver };
}
