import { posix } from 'node:path';
import { refine } from '../conventions/frameworks.ts';
import { isInferPath, isInferWord } from '../conventions/phase.ts';
import { meaningOf } from '../conventions/tags.ts';
import { namesEvaluation } from '../conventions/words.ts';
import type { Run } from '../store/run.ts';
import type { Series } from '../store/series.ts';
import type { SpanGroup } from '../store/span-group.ts';
import { splitOf } from './metrics/labels.ts';

type TrainOrInfer = 'train' | 'infer';

/**
 * Tells training from inference, by a series' or span's name, its parents' names, its folder and its trace's `phase`
 * setting.
 */
export function trainOrInfer(run: Run): {
  ofSeries(series: Series): TrainOrInfer;
  ofSpan(span: SpanGroup): TrainOrInfer;
} {
  const tags = new Set(run.tags);
  const inferTrees = new Set(
    run.files.filter((file) => isInferWord(file.knownSettings.get('phase'))).map((file) => file.spanTree),
  );
  return {
    ofSeries(series) {
      const { isEvaluation } = refine(series.tag, meaningOf(series.tag), tags);
      return isEvaluation || namesEvaluation(splitOf(posix.basename(run.name), series)) ? 'infer' : 'train';
    },
    ofSpan: ({ path, nodes }) =>
      isInferPath(path) || nodes.every(({ tree }) => inferTrees.has(tree)) ? 'infer' : 'train',
  };
}
