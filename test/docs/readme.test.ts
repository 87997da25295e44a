// The README's example and commands. fixtures/readme/train.log is what `ddp_faults.py bad_key` printed under torchrun,
// when it was saved as train.py. Only its paths were changed.
import { spawnSync } from 'node:child_process';
import { chmodSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { madeUpProc } from '../support/finding.ts';
import { ROOT, tempFolder } from '../support/folders.ts';

const README = readFileSync(join(ROOT, 'README.md'), 'utf8');
const blocksOf = (language) =>
  [...README.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'))].map(([, text]) => text);
const COMMANDS = blocksOf('sh').flatMap((block) => block.trim().replace(/ +#.*/g, '').split('\n'));

const RUN_ELSEWHERE = [
  'npm start', // test/integration/packaging.test.ts, in a fresh clone
  'npm test', // .ci/run
  'npm ci && npm install -g "$(npm pack --silent)"', // test/integration/packaging.test.ts
  'trainwatch demo --fault nan', // test/demo/faults.test.ts
];

const RESULTS = {
  trainwatch: [0, 'no training job of yours'],
  'trainwatch runs/a': [0, 'KeyError'],
  'trainwatch run --logdir runs/a -- python train.py': [0, 'train.py is recorded in /'],
  'trainwatch check runs/a --steps 50': [1, 'FAILED'],
  'trainwatch timeline runs/a': [0, 'crashed'],
  'trainwatch list runs': [0, '1 job'],
  'trainwatch summary runs/a': [0, '## Diagnosis'],
};

/** In a shell with no terminal and no other jobs. Its `python` is a stand-in, since these tests need only Node. */
function shell(command) {
  const cwd = tempFolder({
    'runs/a/train.log': readFileSync(join(ROOT, 'test/fixtures/readme/train.log')),
    'bin/python': '#!/bin/sh\necho "$1 is recorded in $TRAINWATCH_LOGDIR"\n',
  });
  chmodSync(join(cwd, 'bin/python'), 0o755);
  symlinkSync(join(ROOT, 'bin/trainwatch'), join(cwd, 'bin/trainwatch'));
  const base = command === 'trainwatch' ? madeUpProc([]) : process.env;
  const env = { ...base, PATH: join(cwd, 'bin') + delimiter + base.PATH, XDG_STATE_HOME: tempFolder() };
  return spawnSync('sh', ['-c', command], { cwd, env, encoding: 'utf8', timeout: 50_000 });
}

test('its example is what check prints', () => {
  const [command, ...shown] = blocksOf('console')[0].split('\n');
  const withoutWhatVaries = (text) => text.replace(/data .* old|(?<=^disk +)\d.* free/gm, '');
  const unwrapped = shown.join('\n').replace(/\n +/g, ' ');
  expect(withoutWhatVaries(shell(command.slice(2)).stdout)).toBe(withoutWhatVaries(unwrapped));
});

test('every command in it is run', () => {
  expect(COMMANDS).toEqual([...RUN_ELSEWHERE, ...Object.keys(RESULTS)]);
});

test.each(Object.entries(RESULTS))('%s', (command, [status, text]) => {
  expect(shell(command)).toMatchObject({ status, stdout: expect.stringContaining(text) });
});
