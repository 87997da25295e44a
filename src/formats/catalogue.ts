import type { Catalogue, Format } from '../model/format.ts';
import { consoleFormats } from './console/formats.ts';
import { torchrunErrorFile } from './console/incidents/error-file.ts';
import { asText } from './framing/text.ts';
import { archivedLogs } from './gzip/archived-logs.ts';
import { lfsPointer } from './lfs-pointer.ts';
import { oneLogger } from './one-logger.ts';
import { passOver } from './pass-over.ts';
import { probeFile } from './probe-file/format.ts';
import { stateFormats } from './state/formats.ts';
import { tableFormats } from './tables/formats.ts';
import { tfevents } from './tfevents/format.ts';
import { traceFormats } from './traces/formats.ts';
import { trackerFormats } from './trackers/formats.ts';
import { wandb } from './trackers/wandb/format.ts';

export interface CatalogueOptions {
  /** Regular expressions with named groups, which turn lines of a console log into metrics. */
  patterns?: string[];
}

const BINARY: readonly Format[] = [tfevents, wandb];

/** Makes a text format that grows take UTF-16 too. One that parses a whole file at once calls `textOf` itself. */
function decodedAsText(format: Format): Format {
  return format.mode === 'paged' || format.mode === 'whole' || BINARY.includes(format) ? format : asText(format);
}

/** The first format to recognise a file reads it, so the specific ones come before the general. */
export function catalogue({ patterns = [] }: CatalogueOptions = {}): Catalogue {
  const { plain, withSpans } = consoleFormats(patterns);
  const specific = [
    tfevents,
    probeFile,
    ...trackerFormats,
    oneLogger,
    ...traceFormats,
    withSpans,
    torchrunErrorFile,
    ...stateFormats,
  ];
  const logs = [...specific, ...tableFormats, plain].map(decodedAsText);
  return { formats: [lfsPointer, ...logs, ...archivedLogs(logs)], passOver };
}
