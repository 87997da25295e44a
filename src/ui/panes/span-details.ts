import type { SpanRow } from '../../model/snapshot.ts';
import { STAT_NAMES } from '../../model/stats.ts';
import { formatDuration, plural } from '../../wording/quantities.ts';
import { critical, faint } from '../text/style.ts';
import { flow, joinFitting, safe, wrap } from '../text/width.ts';
import { statColumn } from '../widgets/stat-columns.ts';

/** The last error, all statistics, and the newest span's attributes. */
export function spanDetails(row: SpanRow, width: number, withStatistics = true): string[] {
  const { details, errors, count } = row;
  if (!details) return [];
  const error =
    errors > 0 ? wrap(safe(`${plural(errors, 'error')}, last: ${details.error ?? 'unknown'}`), width - 2) : [];
  const figures = STAT_NAMES.map((name) => `${faint(name)} ${statColumn<SpanRow>(name, 0, formatDuration).cell(row)}`);
  const statistics =
    count > 0 && withStatistics
      ? [joinFitting([...figures, `${faint('total')} ${formatDuration(details.totalSec)}`], '  ', width - 2)]
      : [];
  const attributes = flow(
    details.attributes.map(([name, value]) => `${faint(`${safe(name)}=`)}${safe(value)}`),
    '  ',
    width - 2,
  );
  const [firstError, ...restOfError] = error.map(critical);
  return [firstError ?? [], statistics, attributes, restOfError].flat().map((line) => `  ${line}`);
}
