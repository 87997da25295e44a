import { EMPTY_LIST } from '../../model/list.ts';
import type { Snapshot } from '../../model/snapshot.ts';
import { strong } from '../text/style.ts';
import { cutMiddle, padEnd, safe, widthOf } from '../text/width.ts';
import { emptyLines, type Pane } from './pane.ts';
import { paragraphs } from './paragraphs.ts';

const NAME_SHARE = 0.5;

export function settingsPane({ job }: Snapshot, pane: Pane): string[] {
  const settings = job?.settings ?? EMPTY_LIST;
  if (settings.total === 0) return emptyLines(pane, 'the logs hold no hyperparameters');
  const nameWidth = Math.min(
    Math.ceil(NAME_SHARE * pane.width),
    Math.max(...settings.rows.map(({ key }) => widthOf(safe(key)))),
  );
  return paragraphs(settings, pane, ({ key, value }) => [
    ` ${padEnd(cutMiddle(safe(key), nameWidth), nameWidth)}  ${strong(safe(value))}`,
  ]);
}
