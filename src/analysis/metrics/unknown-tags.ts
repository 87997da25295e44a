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
    .map(([role, tag]) => {
      const nearest = nearestNames(tag, labels)
        .slice(0, MOST_SUGGESTED)
        .map((label) => `"${label}"`);
      const hint = nearest.length > 0 ? `; nearest: ${nearest.join(', ')}` : '';
      return { file: `--${role.replaceAll('_', '-')}-tag`, message: `the job has no tag "${tag}"${hint}` };
    });
}
