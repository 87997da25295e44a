// Gives each of a job's series a distinct label, adding only as much of its folder as that needs.
import { isPartFolder, withoutRank } from '../../conventions/folders.ts';
import { namesEvaluation } from '../../conventions/words.ts';
import type { SeriesView } from '../../store/series.ts';
import type { Metric } from './metric.ts';

/** The folder or file name that tells `train` from `validation`, or the line's name under `add_scalars`. */
export const splitOf = (place: string, { tag, source }: SeriesView): string => splitsIn(place, source)(tag);

/** The same for each tag of a source. */
export function splitsIn(place: string, source: string): (tag: string) => string {
  const fileStem = source.replace(/\.\w+$/, '');
  const folderName = withoutRank(place.split('/').findLast((name) => withoutRank(name) !== '') ?? '');
  const isSplit = (name: string): boolean => isPartFolder(name) && (namesEvaluation(name) || /^train/i.test(name));
  // Only a file named for its split alone: `test_run.csv` is as likely to hold training.
  const isFileSplit = isSplit(fileStem.replace(/[-_](metrics|log|results)$/, '')) && namesEvaluation(fileStem);
  const isFolderSplit = isSplit(folderName);
  return (tag) => {
    if (folderName[tag.length] === '_' && folderName.startsWith(tag.replaceAll('/', '_')))
      return folderName.slice(tag.length + 1);
    if (isFileSplit && !namesEvaluation(tag)) return fileStem;
    return isFolderSplit && !tag.startsWith(`${folderName}/`) ? folderName : '';
  };
}

export const haveDistinctLabels = (metrics: readonly Metric[]): boolean =>
  new Set(metrics.map(({ label }) => label)).size === metrics.length;

export function tellApart(metrics: Metric[]): void {
  for (const detail of [({ place }: Metric) => place, ({ series }: Metric) => series.source]) {
    const details = new Map<string, Set<string>>();
    for (const metric of metrics)
      details.set(metric.label, (details.get(metric.label) ?? new Set()).add(detail(metric)));
    for (const metric of metrics) {
      if (details.get(metric.label)!.size > 1 && detail(metric) !== '') metric.label += ` (${detail(metric)})`;
    }
  }
}
