import type { Snapshot } from '../../model/snapshot.ts';
import type { TimelineEvent } from '../../model/timeline.ts';
import { clockWords, lostWords, stepWords } from '../../wording/timeline.ts';
import { faint, plain, strong } from '../text/style.ts';
import { padEnd, padStart, safe, widthOf, wrap } from '../text/width.ts';
import { severityMark } from '../widgets/severity.ts';
import { emptyLines, type Pane } from './pane.ts';
import { paragraphs } from './paragraphs.ts';

const WIDE_ENOUGH_FOR_DATES = 70;
const WIDE_ENOUGH_FOR_TIMES = 44;
const HOURS_AND_MINUTES = [7, 12] as const;

export function timelinePane({ job, loading }: Snapshot, pane: Pane): string[] {
  const events = job?.timeline;
  if (!events?.total) return emptyLines(pane, loading ? 'the logs are still being read' : 'nothing has happened yet');
  const timeOf = ({ wallSec }: TimelineEvent): string => {
    if (pane.width < WIDE_ENOUGH_FOR_TIMES) return '';
    return pane.width < WIDE_ENOUGH_FOR_DATES ? clockWords(wallSec).slice(...HOURS_AND_MINUTES) : clockWords(wallSec);
  };
  const widthFor = (words: (event: TimelineEvent) => string): number =>
    Math.max(...events.rows.map((event) => words(event).length));
  const [timeWidth, stepWidth] = [widthFor(timeOf), widthFor(stepWords)];
  return paragraphs(events, pane, (event) => {
    const time = timeWidth > 0 ? `${faint(padEnd(timeOf(event), timeWidth))} ` : '';
    const start = ` ${time}${padStart(stepWords(event), stepWidth)} ${event.severity ? severityMark(event.severity) : ' '} `;
    const lost = lostWords(event) && ` (lost ${lostWords(event)})`;
    const style = event.severity === 'critical' ? strong : event.kind === 'checkpoint' ? faint : plain;
    const indent = widthOf(start);
    return wrap(safe(event.message) + lost, Math.max(1, pane.width - 1 - indent)).map(
      (line, at) => (at === 0 ? start : ' '.repeat(indent)) + style(line),
    );
  });
}
