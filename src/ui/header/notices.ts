// Problems with the logs, and data that is held back.

import type { Snapshot } from '../../model/snapshot.ts';
import { describeProblem } from '../../wording/problem.ts';
import { formatCount } from '../../wording/quantities.ts';
import { faint, warning } from '../text/style.ts';
import { cutMiddle, safe, spread, widthOf } from '../text/width.ts';

const SHORTEST_FILE_NAME = 16;

export function noticeLines(
  { problems, notes }: Pick<Snapshot, 'problems' | 'notes'>,
  width: number,
  height: number,
): string[] {
  const notices = [...problems.rows, ...notes].slice(0, height);
  const hidden = problems.total + notes.length - notices.length;
  return notices.map((notice, at) => {
    const more = hidden > 0 && at === notices.length - 1 ? faint(`+${formatCount(hidden)} more`) : '';
    const cause = safe(describeProblem({ ...notice, file: '' }));
    const file = cutMiddle(safe(notice.file), Math.max(SHORTEST_FILE_NAME, width - widthOf(cause + more) - 3));
    return spread(`${at < problems.rows.length ? warning('▲') : faint('·')} ${file}${cause}`, more, width);
  });
}
