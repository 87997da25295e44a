// The spans in which a job rightly takes no step: validation and checkpoints.
import { isInferName } from '../../conventions/phase.ts';
import { CHECKPOINT_SAVES, standardSpan } from '../../conventions/spans.ts';
import type { SpanGroup } from '../../store/span-group.ts';
import { sum } from '../numbers/robust.ts';
import type { RankSpans } from './rank-spans.ts';

/** The outermost spans below `root` that pass `test`. */
export function outermost(root: SpanGroup, test: (name: string) => boolean): SpanGroup[] {
  return root.children.flatMap((child) => (test(child.name) ? [child] : outermost(child, test)));
}

const isSave = (name: string): boolean => CHECKPOINT_SAVES.includes(standardSpan(name)!);

export const checkpointSaves = ({ root }: RankSpans): SpanGroup[] => outermost(root, isSave);

/**
 * The seconds in the validation and checkpoint spans that began between two times. An open one counts up to its file's
 * last event.
 */
export function breaksIn({ root }: RankSpans, fromSec: number, toSec: number): number {
  const secondsIn = ({ durations, nodes }: SpanGroup): number[] => [
    ...durations.values(durations.indexOfWall(fromSec), durations.indexOfWall(toSec, durations.indexOfWall(fromSec))),
    ...nodes.flatMap(({ tree, openSpans }) =>
      openSpans.flatMap(({ startSec }) => (startSec >= fromSec && startSec < toSec ? tree.lastSec - startSec : [])),
    ),
  ];
  return sum(outermost(root, (name) => isSave(name) || isInferName(name)).flatMap(secondsIn));
}
