// What `npm run dist` makes, installed and used as on a cluster's node: no root, no Node and no network.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { ROOT, tempFolder } from '../support/folders.ts';
import { buildMockNvml } from '../support/mock-nvml.ts';
import { showsMetric, showsStep } from '../support/screen-reading.ts';
import { start } from '../support/tmux.ts';

/** Debian's, since the Python of the other tests may lie in a home folder that the user cannot enter. */
const PYTHON = '/usr/bin/python3';
const TOOLS = ['cat', 'find', 'gzip', 'id', 'mkdir', 'tar'];
const NOBODY = 65534;
const which = (tool) => execFileSync('sh', ['-c', 'command -v "$0"', tool], { encoding: 'utf8' }).trim();

/** Each becomes the next, so signals go straight to the command. A new network namespace has no route anywhere. */
const CONFINE =
  process.getuid() === 0
    ? ['unshare', '--net', 'setpriv', `--reuid=${NOBODY}`, `--regid=${NOBODY}`, '--clear-groups']
    : ['unshare', '--net', '--map-current-user'];

const JOB = `
import trainwatch
trainwatch.start("logs")
for step in range(1, 31):
    with trainwatch.span("tokenize"):
        trainwatch.log(step, loss=3 / step)
`;

let release: string;
let statement: string;
const artefact = (ending) =>
  join(
    release,
    readdirSync(release).find((name) => name.endsWith(ending)),
  );

beforeAll(() => {
  release = realpathSync(mkdtempSync(join(tmpdir(), 'trainwatch-test-')));
  statement = execFileSync(process.execPath, [join(ROOT, 'bin/release/main.js'), release], { encoding: 'utf8' });
  execFileSync('chmod', ['-R', 'a+rX', release]);
});
afterAll(() => rmSync(release, { recursive: true, force: true }));

/** Someone with a home, whose name has a space in it, and a few tools. */
function newUser(parent) {
  const home = mkdtempSync(join(parent, 'a home '));
  for (const folder of [parent, home]) chmodSync(folder, 0o777);
  for (const tool of TOOLS) symlinkSync(which(tool), join(home, tool));
  const command = (words, env = {}) => {
    const variables = Object.entries({ HOME: home, PATH: `${home}:${home}/.local/bin`, ...env });
    return [...CONFINE, 'env', '-i', ...variables.map(([name, value]) => `${name}=${value}`), ...words];
  };
  const attempt = (words, env = {}) => {
    const [program, ...args] = command(words, env);
    return spawnSync(program, args, { cwd: home, encoding: 'utf8' });
  };
  const run = (words, env = {}) => {
    const { status, stdout, stderr } = attempt(words, env);
    expect(status, stderr).toBe(0);
    return stdout;
  };
  return { home, command, attempt, run };
}

async function expectToWatch(user, trainwatch, env, ...alsoShown) {
  const pane = start(user.command([trainwatch, 'logs'], { TERM: 'xterm', ...env }), { cwd: user.home });
  await pane.waitFor(showsStep(30), showsMetric('loss', 0.1), 'tokenize', ...alsoShown);
  pane.sendKeys('q');
  expect(await pane.exitCode()).toBe(0);
  await pane.expectNoProcessLeft();
}

test('the user has no root, no Node and no network', () => {
  const user = newUser(tempFolder());
  expect(Number(user.run(['id', '-u']))).toBeGreaterThan(0);
  expect(user.attempt(['node', '--version']).status).toBe(127);
  expect(user.run(['cat', '/proc/net/route']).split('\n').slice(1).join('')).toBe('');
});

test('the wheel gives the command and the module, with licences, and uninstalls', async () => {
  const user = newUser(tempFolder());
  const pip = (...args) => user.run([PYTHON, '-m', 'pip', ...args], { PIP_BREAK_SYSTEM_PACKAGES: '1' });
  pip('install', '--user', '--no-index', artefact('.whl'));
  user.run([PYTHON, '-c', JOB]);
  const driver = tempFolder();
  chmodSync(driver, 0o755);
  await expectToWatch(user, 'trainwatch', buildMockNvml(driver), /Mock.* 87%/);

  const installed = () => user.run(['find', '.local', '-type', 'f']).split('\n').filter(Boolean);
  const licence = installed().find((path) => path.endsWith('.dist-info/NODE-LICENSE'));
  expect(readFileSync(join(user.home, licence), 'utf8')).toContain('Copyright Node.js contributors');
  pip('uninstall', '--yes', 'trainwatch');
  expect(installed()).toEqual([]);
});

describe('the archive', () => {
  let user: ReturnType<typeof newUser>;
  let top: string;
  const underRun = (...job) => ['trainwatch', 'run', '--logdir', 'other', '--', ...job];

  beforeAll(() => {
    user = newUser(release);
    user.run(['tar', '-xzf', artefact('.tar.gz')]);
    top = join(
      user.home,
      readdirSync(user.home).find((name) => name.startsWith('trainwatch-')),
    );
    symlinkSync(join(top, 'bin/trainwatch'), join(user.home, 'trainwatch'));
  });

  test('records and watches a run, through a link to the command', async () => {
    user.run(['trainwatch', 'run', '--logdir', 'logs', '--', PYTHON, '-c', JOB]);
    await expectToWatch(user, 'trainwatch', {});
  });

  test("holds Node's licence, and states the glibc that the wheel is tagged with", () => {
    const read = (name) => readFileSync(join(top, 'libexec/trainwatch', name), 'utf8');
    expect(read('NODE-LICENSE')).toContain('Copyright Node.js contributors');
    expect(statement).toContain(read('PLATFORM'));
    const [, minor] = read('PLATFORM').match(/glibc 2\.(\d+) or later/);
    expect(artefact('.whl')).toContain(`manylinux_2_${minor}_`);
  });

  test("gives a job the caller's environment and arguments", () => {
    const env = { 'BASH_FUNC_module%%': '() { :\n}', 'odd.name': 'a', _: '/bin/caller', PWD: '/elsewhere' };
    const environmentOf = (words) => user.run(words, env).split('\0').sort();
    const print = ['cat', '/proc/self/environ'];
    const others = environmentOf(underRun(...print)).filter((entry) => !/^(TRAINWATCH_|PYTHONPATH=)/.test(entry));
    expect(others).toEqual(environmentOf(print));
    expect(user.run(underRun('/bin/sh', '-c', 'printf "[%s]" "$@"', 'sh', '', 'a b', '*'))).toBe('[][a b][*]');
  });

  test("passes a signal on, and exits with the job's code", async () => {
    const script = 'import signal as s; s.signal(s.SIGTERM, lambda *_: exit(42)); print(flush=True); input()';
    const [program, ...args] = user.command(underRun(PYTHON, '-c', script));
    const child = spawn(program, args, { cwd: user.home, stdio: ['pipe', 'pipe', 'inherit'] });
    onTestFinished(() => void child.stdin.end());
    await once(child.stdout, 'data');
    child.kill('SIGTERM');
    expect(await once(child, 'exit')).toEqual([42, null]);
  });

  test('a command that was copied away from its files says so', () => {
    execFileSync('cp', [join(top, 'bin/trainwatch'), join(user.home, 'copied')]);
    const { status, stderr } = user.attempt(['copied', '--version']);
    expect(status).toBe(70);
    expect(stderr).toMatch(/cannot start: .*libexec\/trainwatch\/node: No such file/);
  });
});
