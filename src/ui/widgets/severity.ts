import type { Severity } from '../../model/verdict.ts';
import { critical, faint, warning } from '../text/style.ts';

/** Each has its own shape, so that colour never carries the meaning alone. */
export function severityMark(severity: Severity): string {
  return { critical: critical('×'), warning: warning('▲'), info: faint('·') }[severity];
}
