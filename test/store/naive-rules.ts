// The rules for repeated steps, replayed a point at a time on plain arrays.

const isPurge = (entry) => 'purge' in entry;
const below = (points, step) => points.filter((point) => point.step < step);
const endSecOf = (entries) => Math.max(...entries.filter((entry) => !isPurge(entry)).map(({ wallSec }) => wallSec));

/** R1 and R2, for attempts that follow one another. A purge in a file reaches back over the earlier files too. */
function replay(attempts) {
  let live = [];
  let firstStep = null;
  const dropFrom = (step) => {
    live = below(live, step);
    if (step <= firstStep) firstStep = null;
  };
  for (const [at, { entries, resumes, purgedFromStep }] of attempts.entries()) {
    let previous = null;
    for (const entry of entries) {
      if (isPurge(entry)) {
        if (previous) dropFrom(entry.purge);
        continue;
      }
      const goesBack = entry.step < previous?.step && entry.step > (firstStep ?? Infinity);
      if ((resumes || at === 0) && (goesBack || !previous)) dropFrom(entry.step);
      firstStep ??= entry.step;
      if (entry.step < purgedFromStep) live.push(entry);
      previous = entry;
    }
  }
  return live;
}

/** R3. */
function merge(writers) {
  const byTime = writers.flatMap((writer) =>
    replay([{ ...writer, purgedFromStep: Infinity }]).map((point) => ({ point, writer })),
  );
  const lastPurge = Math.max(...writers.map((writer) => writer.purgedFromStep));
  const kept = byTime.filter(
    ({ point, writer }) => point.step < writer.purgedFromStep || writer.purgedFromStep === lastPurge,
  );
  const latest = new Map(
    kept.sort((a, b) => a.point.wallSec - b.point.wallSec).map(({ point }) => [point.step, point]),
  );
  const entries = [...latest.values()].sort((a, b) => a.step - b.step);
  return { entries, resumes: writers.some((writer) => writer.resumes), purgedFromStep: lastPurge };
}

/** The live points of a tag, as [step, wall time, value]. `files` holds each file's entries. */
export function naiveLivePoints(files, tag) {
  const trains = (entries) => entries.some((entry) => entry.tag === 'loss');
  const writers = files
    .filter((entries) => entries.some((entry) => entry.tag === tag))
    .map((entries) => {
      const endSec = endSecOf(entries);
      const laterPurges = files
        .filter((other) => other !== entries)
        .flat()
        .filter((entry) => isPurge(entry) && entry.wallSec >= endSec);
      return {
        entries: entries.filter((entry) => isPurge(entry) || entry.tag === tag),
        startSec: entries.find((entry) => entry.tag === tag).wallSec,
        endSec,
        resumes: trains(entries) || !files.some(trains),
        purgedFromStep: Math.min(...laterPurges.map(({ purge }) => purge)),
      };
    });
  const groups = [];
  for (const writer of writers.sort((a, b) => a.startSec - b.startSec)) {
    if (groups.at(-1)?.some(({ endSec }) => writer.startSec <= endSec)) groups.at(-1).push(writer);
    else groups.push([writer]);
  }
  const live = replay(groups.map((group) => (group.length === 1 ? group[0] : merge(group))));
  return live.map(({ step, wallSec, value }) => [step, wallSec, value]);
}
