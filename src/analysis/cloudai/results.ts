// One job as CloudAI's TrainingResults. docs/report.md gives the rules.

import type { Config, Framework } from '../../conventions/cloudai.ts';
import type { JobOptions } from '../../model/job-options.ts';
import { JobAnalysis } from '../job-analysis.ts';
import type { Job } from '../jobs/job.ts';
import { hasTag } from '../metrics/metric.ts';
import { type Aggregation, aggregate, aggregatedSteps } from './aggregation.ts';
import { completeConfig, type Warn } from './complete-config.ts';
import { frameworkSteps, likelyFrameworks, missingTags } from './framework-steps.ts';
import { frameworkConfig, plainConfig, profiledSteps } from './logged-config.ts';
import { frameworkSettings, type LogDirectory, plainSettings } from './own-settings.ts';
import { roleSteps } from './role-steps.ts';
import type { Step } from './steps.ts';

export interface TrainingResults {
  config: Config;
  steps: Step[];
  aggregation?: Aggregation;
  warnings: string[];
}

interface Request {
  given: Config;
  tags?: JobOptions['tags'];
}

/** Throws a ConfigError if the given fields do not fit the job's. */
export function trainingResults(job: Job, logdir: LogDirectory, { given, tags = {} }: Request): TrainingResults {
  const warnings: string[] = [];
  const warn: Warn = (message) => warnings.push(message);
  const frameworks = likelyFrameworks(job);
  const { framework, logged, profiled } = readConfig(job, frameworks, logdir, warn);
  const config = completeConfig(logged, given, warn);
  if (profiled && !('profiling_enabled' in given))
    warn(`the job's settings say that it was profiled: --profiling-steps ${profiled} leaves those steps out`);

  const exact = framework && Object.keys(tags).length === 0 ? exactSteps(job, frameworks, framework, warn) : undefined;
  const steps = exact ?? stepsByRole(job, config, tags, warn);
  const aggregation = aggregate(aggregatedSteps(steps, config));
  if (steps.length === 0) warn('the logs hold no training loss, step time, GPU memory or TFLOP/s; see --loss-tag');
  else if (!aggregation) warn('aggregation is null: every step is excluded; see --exclude-start-steps');
  for (const [field, summary] of aggregation ?? []) {
    if (summary?.nonFinite)
      warn(`${field} is NaN or infinite in ${summary.nonFinite} of ${summary.count} steps, which its statistics omit`);
  }
  return { config, steps, aggregation, warnings };
}

/** The two Megatrons share their basic tags, so they are told apart by where their settings are kept. */
function readConfig(
  job: Job,
  frameworks: Framework[],
  logdir: LogDirectory,
  warn: Warn,
): { framework?: Framework; logged: Config; profiled?: string } {
  const worldSize = job.files.findLast(({ knownFacts }) => knownFacts.worldSize)?.knownFacts.worldSize;
  const basicsOf = (framework?: Framework): Config => ({
    world_size: worldSize,
    test_template_name: framework?.template,
  });
  for (const framework of frameworks) {
    const settings = frameworkSettings(job, framework, logdir);
    if (!settings) continue;
    const logged = { ...basicsOf(framework), ...frameworkConfig(settings, framework) };
    return { framework, logged, profiled: profiledSteps(settings, framework) };
  }
  const [framework] = frameworks;
  if (framework)
    warn(`found no ${framework.configFile ?? 'model arguments'} for this ${framework.name} job; see --set`);
  return { framework, logged: { ...basicsOf(framework), ...plainConfig(plainSettings(job, logdir)) } };
}

function exactSteps(job: Job, candidates: Framework[], framework: Framework, warn: Warn): Step[] | undefined {
  const complete = candidates.find((each) => missingTags(job, each).length === 0);
  const steps = complete ? frameworkSteps(job, complete) : [];
  if (steps.length > 0) return steps;
  const missing = missingTags(job, framework).map((tag) => `"${tag}"`);
  const lack = complete ? 'no step with all four required tags' : `no event file with ${missing.join(', ')}`;
  const cure = !complete && framework.switches ? ` (see ${framework.switches})` : '';
  warn(`this ${framework.name} job has ${lack}${cure}. CloudAI would drop every step; here each keeps what it has`);
  return undefined;
}

function stepsByRole(job: Job, config: Config, tags: NonNullable<Request['tags']>, warn: Warn): Step[] {
  const outline = new JobAnalysis({ tags }).outline(job);
  for (const tag of Object.values(tags)) {
    if (!hasTag(outline.metrics, tag)) warn(`no tag is "${tag}"`);
  }
  if (outline.stepTimes?.origin === 'wall')
    warn('step_time_sec comes from wall times, so it includes validation and checkpoints');
  return roleSteps(outline, config.world_size);
}
