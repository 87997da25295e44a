// Each way of getting trainwatch, outside the checkout. These tests install from the configured npm registry.
import { execFile, execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { COMPILE_EXAMPLE, docExamples, statsOf } from '../recorder/recording.ts';
import { copyOfCase, expectedOf, ROOT, tempFolder, writeFiles } from '../support/folders.ts';
import { buildMockNvml } from '../support/mock-nvml.ts';
import { showsMetric, showsStep, showsStepAfter } from '../support/screen-reading.ts';
import { start } from '../support/tmux.ts';

const RUN = 'tb-hf-trainer';
const BUNDLED = ['chokidar', 'commander', 'ink', 'react', 'systeminformation', 'yoga-layout'];
const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const loss = expectedOf(RUN).metrics.find(({ tag }) => tag === 'train/loss');
const SHOWS_RUN = [showsStep(loss.last_step), showsMetric('train/loss', loss.last)];

const git = (cwd, ...args) => execFileSync('git', args, { cwd, encoding: 'utf8', stdio: 'pipe' });
const npm = (cwd, ...args) =>
  promisify(execFile)('npm', ['--no-audit', '--no-fund', '--prefer-offline', ...args], { cwd });

/** As a clone would be after committing the working tree, so that uncommitted changes are tested too. */
function freshClone() {
  const clone = tempFolder();
  const files = git(ROOT, 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0').slice(0, -1);
  for (const file of files) if (existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(clone, file));
  git(clone, 'init');
  git(clone, 'add', '--all');
  git(clone, '-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', 'commit', '--no-gpg-sign', '-m', 'Copy');
  return clone;
}

async function expectWorkingInstall(command, packageFolder) {
  // The GPU shows that koffi, which is not bundled, came along.
  const pane = start([command, '.'], { cwd: copyOfCase(RUN), env: buildMockNvml(tempFolder()) });
  await pane.waitFor(...SHOWS_RUN, /Mock.* 87%/);
  pane.sendKeys('q');
  expect(await pane.exitCode()).toBe(0);

  const project = join(packageFolder, '../../job');
  writeFiles(project, { 'package.json': '{"type":"module"}', 'example.ts': docExamples()[0] });
  for (const args of [COMPILE_EXAMPLE, ['example.js']]) execFileSync(process.execPath, args, { cwd: project });
  expect(statsOf(join(project, 'runs/a')).metrics['train/loss'].count).toBe(20);

  expect(execFileSync(command, ['--version'], { encoding: 'utf8' }).trim()).toBe(manifest.version);
  expect(readFileSync(join(packageFolder, 'LICENSE'), 'utf8')).toContain('MIT');
  const notices = readFileSync(join(packageFolder, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8').split(/\n-{78}\n\n/);
  for (const name of BUNDLED) {
    expect(
      notices.find((notice) => notice.startsWith(`${name} `)),
      name,
    ).toMatch(/copyright/i);
  }
}

test('the tarball of `npm pack`, installed globally', async () => {
  const [clone, prefix] = [freshClone(), tempFolder()];
  await npm(clone, 'ci');
  await npm(clone, 'pack', '--pack-destination', prefix);
  await npm(prefix, 'install', '--global', '--prefix', prefix, `./trainwatch-${manifest.version}.tgz`);
  await expectWorkingInstall(join(prefix, 'bin/trainwatch'), join(prefix, 'lib/node_modules/trainwatch'));
});

test('a git URL, installed into a project', async () => {
  const project = tempFolder({ 'package.json': '{}' });
  await npm(project, 'install', `git+file://${freshClone()}`);
  await expectWorkingInstall(join(project, 'node_modules/.bin/trainwatch'), join(project, 'node_modules/trainwatch'));
});

test('`npm start` in a fresh clone opens the demo, and takes a path relative to where it was typed', async () => {
  const clone = freshClone();
  const demo = start(['npm', 'start'], { cwd: clone, env: { TMPDIR: tempFolder() } });
  await demo.waitFor(showsStepAfter(0), 'train/loss', 'training_loop');
  demo.sendKeys('q');
  expect(await demo.exitCode()).toBe(0);

  const watch = start(['npm', 'start', '--', 'logs'], { cwd: join(clone, 'test/fixtures/corpus', RUN) });
  await watch.waitFor(...SHOWS_RUN);
});

test('the lock file ties nobody to one registry', () => {
  const { packages } = JSON.parse(readFileSync(join(ROOT, 'package-lock.json'), 'utf8'));
  expect(Object.keys(packages).filter((path) => packages[path].resolved)).toEqual([]);
});
