// A failure in words: one sentence, and for whoever asks, the traceback with the fallout folded.

import type { Classified } from '../analysis/failure/classified.ts';
import type { Failure } from '../analysis/failure/root-cause.ts';
import type { Wait } from '../analysis/failure/time-outs.ts';
import { groupBy } from '../analysis/group-by.ts';
import { isRecordersFile } from '../conventions/failures.ts';
import type { Frame } from '../model/incident.ts';
import { formatClock, formatCount, plural } from '../wording/quantities.ts';
import { rankListWords } from '../wording/ranks.ts';
import { frameWords } from '../wording/stacks.ts';

const LONGEST_QUOTE = 200;
const MOST_FOLDS = 12;
const MOST_SUSPECTS_NAMED = 8;

const cut = (text: string): string => (text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE - 1)}…` : text);
/** PyTorch goes on about its allocator, and the advice uses those figures. */
export const quoteOf = ({ text }: Classified): string =>
  cut(text.replace(/(Tried to allocate [\d.]+ \w+).*/, '$1').trim());

/** `when` is such as " at step 70 of 5,000". */
export function failureSentence(failure: Failure, when: string): string {
  const { cause, rank, host, hint, wait, sameRanks } = failure;
  const who = `${rank === undefined ? 'the job' : `rank ${rank}`}${host === undefined ? '' : ` on ${host}`}`;
  if (wait) return waitSentence(wait, who, when);
  const where = cause.location ? ` in ${frameWords(cause.location, true)}` : '';
  const quote = cause.text === '' ? '' : `: ${quoteOf(cause).replace(/\.$/, '')}`;
  const because =
    hint && !hint.signature.pattern.test(cause.text) && cause.signature.name !== 'shared memory'
      ? `, after "${cut(hint.text)}"`
      : '';
  const same = sameRanks.length > 0 ? `; ${plural(sameRanks.length, 'other rank')} failed the same way` : '';
  // The cause comes first, since a narrow screen cuts the end.
  const place = `${quote !== '' && when + where !== '' ? ',' : ''}${when}${where}`;
  return `${who} failed${quote}${place}${because}${same}${falloutWords(failure)}`;
}

function waitSentence(
  { waiters, collective, timeoutSec, suspects, basis, culprit }: Wait,
  who: string,
  when: string,
): string {
  const what = collective ?? 'a collective';
  const after = timeoutSec === undefined ? '' : ` after ${formatClock(timeoutSec)}`;
  const timedOut = `${waiters.length > 0 ? rankListWords(waiters) : 'the job'} timed out${after}`;
  if (culprit !== undefined)
    return `${who} ${basis === 'counters' ? 'never joined' : 'seems never to have joined'} ${what}${when}: ${timedOut}${basis === 'silence' ? ', and it alone did not' : ''}`;
  const named = suspects.length > 0 && suspects.length <= MOST_SUSPECTS_NAMED;
  const rest = named ? `; ${rankListWords(suspects)} ${basis === 'counters' ? 'never joined it' : 'said nothing'}` : '';
  return `${timedOut} in ${what}${when}${rest}`;
}

function falloutWords({ fallout, cause }: Failure): string {
  const ranksThat = (role: string): number =>
    new Set(
      fallout
        .filter((each) => each.signature.role === role && each.rank !== cause.rank)
        .flatMap(({ rank }) => rank ?? []),
    ).size;
  const [waited, lost] = [ranksThat('waiter'), ranksThat('fallout')];
  if (waited > 0) return `; ${plural(waited, 'other rank')} timed out after it`;
  return lost > 0 ? `; ${plural(lost, 'other rank')} then lost contact` : '';
}

const tracebackLines = (frames: readonly Frame[]): string[] =>
  frames
    .filter(({ file }) => !isRecordersFile(file))
    .toReversed()
    .map(({ file, line, function: name }) => `  ${file}:${line} in ${name}`);

export function failureDetails({ cause, hint, fallout }: Failure): string[] {
  const { incident, file } = cause;
  const chain = [...(incident.earlier ?? []), { text: incident.text, frames: incident.frames ?? [] }];
  const folds = groupBy(fallout, ({ text }) => text.replace(/\d+/g, '').slice(0, 60));
  const folded = [...folds.values()].slice(0, MOST_FOLDS).map((members) => {
    const ranks = [...new Set(members.flatMap(({ rank }) => rank ?? []))].sort((a, b) => a - b);
    const who =
      ranks.length > 0
        ? rankListWords(ranks)
        : members.length > 1
          ? `${formatCount(members.length)} times`
          : members[0]!.file;
    return `  ${who}: ${quoteOf(members[0]!)}`;
  });
  return [
    `From ${file}${incident.line === undefined ? '' : `, line ${incident.line}`}:`,
    ...(hint ? [hint.text] : []),
    ...chain.flatMap(({ text, frames }, at) => [...(at > 0 ? ['That led to:'] : []), ...tracebackLines(frames), text]),
    ...(folded.length > 0 ? ['', 'Fallout:', ...folded] : []),
  ];
}
