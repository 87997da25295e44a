import { readWhole } from '../../support/format-properties.ts';

/** What a file reads as: its format, each tag's "step=value" points and wall times, and what was said about it. */
export async function read(name, contents) {
  const { logs, stats } = await readWhole(name, Buffer.from(contents));
  const [file] = logs.store.files;
  const [series, walls] = [{}, {}];
  for (const { tag, points } of logs.store.runs.flatMap((run) => run.series)) {
    const indices = Array.from({ length: points.length }, (_, at) => at);
    series[tag] = indices.map((at) => `${points.stepAt(at)}=${points.valueAt(at)}`).join(' ');
    walls[tag] = indices.map((at) => points.wallAt(at));
  }
  const problems = stats.problems.map(({ message }) => message);
  return { format: file?.origin.format, file, series, walls, problems, stats };
}
