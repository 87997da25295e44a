import { tempFolder } from '../support/folders.ts';
import { attach } from '../support/logs.ts';

/** Reads one console log, given as text or as a list of lines. */
export async function readLog(contents, { name = 'job.log', patterns = [] } = {}) {
  const text = Array.isArray(contents) ? `${contents.join('\n')}\n` : contents;
  const watched = await attach(tempFolder({ [name]: text }), { patterns });
  const [file] = watched.logs.store.files;
  const series = watched.logs.store.runs.flatMap((run) => run.series);
  return {
    file,
    facts: file?.knownFacts,
    settings: Object.fromEntries(file?.knownSettings ?? []),
    stats: watched.stats,
    tags: series.map(({ tag }) => tag).sort(),
    points: (tag) => watched.points(tag),
    steps: (tag) => watched.points(tag).map(([step]) => step),
    firstWallSec: (tag) => series.find((each) => each.tag === tag).points.wallAt(0),
  };
}

export const WIPE = `\r${' '.repeat(40)}\r`;

export const bar = (count, { total = 100, rate = '20.00it/s', description = '' } = {}) =>
  `\r${description} ${Math.round((100 * count) / total)}%|██  | ${count}/${total} [01:05<00:04, ${count ? rate : '?it/s'}]`;

export const dict = (step) => `{'loss': '${1000 - step}', 'grad_norm': '1.1', 'epoch': '${step / 50}'}\n`;

export const iteration = (step, total = 100) =>
  ` iteration ${step}/ ${total} | elapsed time per iteration (ms): 12.5 | lm loss: ${step}.0E+00 |`;

export const traceback = (exception) => [
  'Traceback (most recent call last):',
  '  File "train.py", line 3, in <module>',
  '    main()',
  exception,
];
