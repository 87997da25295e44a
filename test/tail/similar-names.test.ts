import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Logs } from '../../src/engine/logs.ts';
import { listFiles } from '../../src/engine/views/file-list.ts';
import { SimilarNames } from '../../src/tail/similar-names.ts';
import { tempFolder, writeFiles } from '../support/folders.ts';
import { attach } from '../support/logs.ts';

const TABLE = 'step,loss\n1,0.5\n2,0.4\n3,0.3\n';
const LABEL = '3 0.5 0.5 0.1 0.1\n';
const names = (count, nameOf) => Array.from({ length: count }, (_, at) => nameOf(at));
const many = (count, nameOf, text) => Object.fromEntries(names(count, (at) => [nameOf(at), text]));
const logsOf = ({ logs }) => logs.store.files.map(({ origin }) => origin.name).sort();
const word = (at) =>
  [...at.toString(20).padStart(3, '0')].map((digit) => 'ghijkmpquvwxyzGHIJKM'[parseInt(digit, 20)]).join('');

function sampled(kept, passedOver = [], similarNames = new SimilarNames()) {
  similarNames.sample({
    kept: kept.map((name) => ({ name, type: 'file' })),
    passedOver: new Map([['data', passedOver]]),
  });
  return similarNames.taken.map(({ name }) => name);
}

test.each([
  ['numbers', names(300, (at) => `img_${at}.txt`), []],
  ['hashes', names(300, (at) => `${(0xabc00000 + 7919 * at).toString(16)}.txt`), []],
  ['captions', names(200, (at) => `${word(at)}.txt`), names(200, (at) => `${word(at)}.jpg`)],
  ['random ids', names(300, (at) => `${word(at)}.txt`), []],
])('of files named by %s three are taken, and all that are named otherwise', (_, group, images) => {
  const others = ['log.txt', 'zebra.txt', 'img_7.csv', 'try2.txt'];
  const taken = sampled([...group, ...others], images);
  expect(taken).toEqual([group[0], expect.any(String), group.at(-1), ...others]);
});

test('a new file is looked at even where it joins a group', () => {
  const [similarNames, group] = [new SimilarNames(), names(100, (at) => `${at}.txt`)];
  const before = sampled(group, [], similarNames);
  expect(sampled([...group, '555.txt'], [], similarNames)).toEqual([...before, '555.txt']);
});

test('in an ordinary tree every file is opened, so one log among similar names is found', async () => {
  const logdir = tempFolder({ ...many(400, (at) => `${at}.txt`, LABEL), '123.txt': TABLE });
  const watched = await attach(logdir);
  expect(logsOf(watched)).toEqual(['123.txt']);
  expect(watched.logs.tails[0].files).toHaveLength(400);
});

test('a data set is sampled and said to be, while similarly named logs and runs beside it are all read', {
  timeout: 0,
}, async () => {
  const logs = { 'data/zebra.txt': TABLE, ...many(600, (at) => `ranks/worker${at}.txt`, TABLE) };
  const logdir = tempFolder({
    ...many(6000, (at) => `data/${at}.txt`, LABEL),
    ...many(60, (at) => `data/${at}.jpg`, ''),
    ...logs,
  });
  const watched = await attach(logdir, { listsPassedOver: true });
  expect(logsOf(watched)).toEqual(Object.keys(logs).sort());
  expect(listFiles(watched.logs).filter(({ file }) => /[*#]/.test(file))).toEqual([
    { file: 'data/#.txt', note: '4,940 not opened, after a look at 1,060 with such names' },
    { file: 'data/*', note: 'a data set or media: 60 names, such as 0.jpg' },
  ]);

  // No looks are left to spare now, and these are no logs at first.
  const later = [...names(300, (at) => `sweep/try${at}/out`), ...names(40, (at) => `late/node${at}.txt`)];
  writeFiles(logdir, Object.fromEntries(later.map((name) => [name, ''])));
  await watched.poll();
  writeFiles(logdir, Object.fromEntries(later.map((name) => [name, TABLE])));
  await watched.poll();
  expect(logsOf(watched)).toEqual([...Object.keys(logs), ...later].sort());
});

test('a load ends even where files fall due faster than they are polled', () => {
  const [tail] = new Logs({ logdirs: [tempFolder(many(600, (at) => `${at}.csv`, TABLE))] }).tails;
  let [nowSec, turns] = [Date.now() / 1000, 0];
  do {
    nowSec += 0.1;
    tail.plan(nowSec);
    tail.work(nowSec, () => true);
  } while (tail.hasWork && ++turns < 5000);
  expect([tail.hasWork, tail.files.length]).toEqual([false, 600]);
});

test('an environment is passed over whatever its name, but not a run in its folder', async () => {
  const inside = (folder) => ({ [join(folder, 'share/a.csv')]: TABLE, [join(folder, 'runs/a.csv')]: TABLE });
  const marks = { 'py311/pyvenv.cfg': 'home = /usr/bin\n', 'torch/conda-meta/history': '' };
  const watched = await attach(tempFolder({ ...marks, ...inside('py311'), ...inside('torch'), ...inside('plain') }));
  expect(logsOf(watched)).toEqual(['plain/runs/a.csv', 'plain/share/a.csv', 'py311/runs/a.csv', 'torch/runs/a.csv']);
});
