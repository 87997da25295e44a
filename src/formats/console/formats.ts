import type { Format } from '../../model/format.ts';

export function consoleFormats(_patterns: readonly string[]): Format[] {
  return [];
}
