import type { Selection } from '../report/selection.ts';

export interface SelectionFlags {
  run?: string[];
  tag?: string[];
  last?: number;
}

/**
 * `*` is any text, slashes included, and `?` any one character. All else is literal, since tags hold brackets, as in
 * `mAP50(B)`, that a file glob would take for syntax.
 */
export function globMatcher(globs: string[] | undefined): (name: string) => boolean {
  if (!globs) return () => true;
  const translate = (token: string): string => (token[0] === '*' ? '.*' : token === '?' ? '.' : `\\${token}`);
  const patterns = globs.map((glob) => glob.replace(/\*+|[?.+^${}()|[\]\\]/g, translate));
  const pattern = new RegExp(`^(?:${patterns.join('|')})$`, 'su');
  return (name) => pattern.test(name);
}

export function selectionOf({ run, tag, last }: SelectionFlags): Selection {
  return { wantsRun: globMatcher(run), wantsTag: globMatcher(tag), window: last ?? 'all' };
}
