// One logger of a job may count epochs while another counts steps. The job's figures must all be in one of the two.
import { isTrainingLoss } from '../../conventions/tags.ts';
import type { FileLog } from '../../store/file-log.ts';
import { largest } from '../numbers/robust.ts';
import type { RankSpans } from '../spans/rank-spans.ts';

/** A log that does not name its unit may count epochs too, and be up to two ahead of one that counts them from 0. */
const MOST_AHEAD_FACTOR = 2;

/** The logs whose numbers are not the job's steps. Steps are preferred, if a training loss or a trace has them. */
export function filesInOtherUnit(files: readonly FileLog[], spans: RankSpans | undefined): FileLog[] {
  const byEpoch = new Set(files.filter(isByEpoch));
  if (byEpoch.size === 0) return [];
  const mostEpochs = MOST_AHEAD_FACTOR * (largest([...byEpoch].map(lastStepIn)) + 1);
  const byStep = files.filter((file) => file.knownFacts.guessedSteps !== 'counted' && lastStepIn(file) > mostEpochs);
  const isTraced = spans?.hasTrace && (spans.step?.durations.length ?? 0) > mostEpochs;
  return isTraced || byStep.some((file) => lossTagsIn(file).length > 0) ? [...byEpoch] : byStep;
}

/** Keras's event files say so only in the name of the loss. */
function isByEpoch(file: FileLog): boolean {
  const { knownFacts, tracks } = file;
  return knownFacts.stepUnit === 'epoch' || (tracks.has('epoch_loss') && lossTagsIn(file).length === 1);
}

const lossTagsIn = ({ tracks, knownFacts }: FileLog): string[] =>
  [...tracks.keys()].filter((tag) => tag === knownFacts.lossTag || isTrainingLoss(tag));

function lastStepIn(file: FileLog): number {
  const losses = lossTagsIn(file);
  const steps = (losses.length > 0 ? losses : [...file.tracks.keys()]).map((tag) => {
    const { columns } = file.tracks.get(tag)!;
    return columns.length > 0 ? columns.stepAt(columns.length - 1) : 0;
  });
  return largest([0, file.knownFacts.step ?? 0, ...steps]);
}
