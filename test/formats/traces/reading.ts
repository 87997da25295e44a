// What the trace tests ask of a file that was read.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { CORPUS, copyOfCase, expectedOf } from '../../support/folders.ts';
import { statsOf } from '../../support/logs.ts';

export const WAITING = '(parent not written yet)';

export const corpusFile = (name, path) => readFileSync(join(CORPUS, name, 'logs', path));

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** Each path that has spans, as "a > b", with its count, open count and total in whole microseconds. */
export function spansIn({ stats }) {
  const spans = stats.runs.flatMap((run) => run.spans).filter(({ count, open }) => count + open > 0);
  return Object.fromEntries(
    spans.map(({ path, count, open, total_sec }) => [path.join(' > '), [count, open, Math.round(total_sec * 1e6)]]),
  );
}

export const groupIn = ({ logs }, name) => logs.store.runs[0].spans.descendants().find((group) => group.name === name);

export const fileIn = ({ logs }) => logs.store.files[0];

export const messagesIn = ({ stats }) => stats.problems.map(({ message }) => message);

export async function expectCorpusSpans(name) {
  const expected = expectedOf(name);
  const { runs, problems } = await statsOf(copyOfCase(name));
  const found = runs.flatMap((run) => run.spans.map((span) => ({ run: run.name, ...span })));

  expect(problems).toEqual([]);
  expect(found).toHaveLength(expected.spans.length);
  for (const span of expected.spans) {
    const total_sec = expect.closeTo(span.total_sec, expected.span_tolerance_sec ? 4 : 8);
    expect(found).toContainEqual(expect.objectContaining({ ...span, total_sec }));
  }
}
