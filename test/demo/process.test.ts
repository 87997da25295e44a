import { fork } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { closedPaths, readTrace, traceTexts } from '../recorder/trace-reading.ts';
import { tempFolder } from '../support/folders.ts';

const DEMO_PATH = fileURLToPath(new URL('../../dist/demo.js', import.meta.url));

function startDemo(...args: string[]) {
  const logdir = tempFolder();
  const child = fork(DEMO_PATH, [logdir, ...args], { silent: true, execArgv: [] });
  onTestFinished(() => void child.kill('SIGKILL'));
  const ending = Promise.all([once(child, 'exit'), text(child.stdout!), text(child.stderr!)]).then(
    ([[code, signal], stdout, stderr]) => ({ code, signal, stdout, stderr }),
  );
  const firstStep = () => expect.poll(() => traceTexts(logdir).join(), { timeout: 50_000 }).toContain('train/loss');
  return { logdir, child, ending, firstStep };
}

test('ends by itself, in silence, though its IPC channel is open', async () => {
  const { logdir, ending } = startDemo('--steps', '2');
  expect(await ending).toEqual({ code: 0, signal: null, stdout: '', stderr: '' });
  expect(readTrace(logdir).at(-1)!.args).toEqual({ exit_code: 0 });
});

test('records SIGTERM and dies of it', async () => {
  const { logdir, child, ending, firstStep } = startDemo();
  await firstStep();
  child.kill('SIGTERM');
  expect(await ending).toEqual({ code: null, signal: 'SIGTERM', stdout: '', stderr: '' });
  expect(readTrace(logdir).at(-1)!.args).toEqual({ signal: 'SIGTERM' });
  expect(closedPaths(readTrace(logdir)).at(-1)).toBe('application');
});

test.each(['at once', 'during training'])('stops when its parent disconnects %s', async (moment) => {
  const { logdir, child, ending, firstStep } = startDemo();
  if (moment === 'during training') await firstStep();
  child.disconnect();
  expect(await ending).toEqual({ code: null, signal: 'SIGHUP', stdout: '', stderr: '' });
  expect(readTrace(logdir).at(-1)!.args).toEqual({ signal: 'SIGHUP' });
});

test.each(['--steps=0', '--steps=many', '--fast', 'second-folder'])('%s gets one line and exit code 2', async (arg) => {
  const { ending } = startDemo(arg);
  expect(await ending).toMatchObject({ code: 2, stderr: expect.stringMatching(/^demo: .*usage.*\n$/) });
});
