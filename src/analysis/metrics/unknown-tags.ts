// A flag such as --loss-tag takes its role from every other tag, so a misspelt one must not pass in silence.

import type { JobOptions } from '../../model/job-options.ts';
import type { Problem } from '../../model/problem.ts';
import { nearestNames } from '../nearest-names.ts';
import type { Metric } from './metric.ts';
import { hasTag } from './metric.ts';

const MOST_SUGGESTED = 3;

export function unknownTags(metrics: readonly Metric[], tags: JobOptions['tags'] = {}): Problem[] {
  const labels = metrics.map(({ label }) => label);
  return Object.entries(tags)
    .filter(([, tag]) => tag !== undefined && !hasTag(metrics, tag))
    .map(([role, tag]) => ({
      file: `--${role.replaceAll('_', '-')}-tag`,
      message: `the job has no tag "${tag}"${nearestHint(tag, labels)}`,
    }));
}

/** Follows a message that `tag` is not among `labels`. */
export function nearestHint(tag: string, labels: Iterable<string>): string {
  const nearest = nearestNames(tag, labels).slice(0, MOST_SUGGESTED);
  return nearest.length > 0 ? `; nearest: ${nearest.map((label) => `"${label}"`).join(', ')}` : '';
}
