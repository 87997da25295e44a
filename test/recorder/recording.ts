import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { Ring } from '../../src/recorder/channel/ring.ts';
import { monotonicEpochUs } from '../../src/recorder/clock.ts';
import { EventQueue } from '../../src/recorder/event-queue.ts';
import { JobRecorder } from '../../src/recorder/job-recorder.ts';
import { replacePhaseCommands } from '../../src/recorder/profiler/commands.ts';
import { trainwatch } from '../support/cli.ts';
import { ROOT, tempFolder } from '../support/folders.ts';
import { parseTrace, traceTexts } from './trace-reading.ts';

/** The job's side alone. Its queue is emptied only when the test looks. */
export function recordInMemory({
  queueBytes = 1 << 22,
  nowUs = monotonicEpochUs,
  rank = undefined,
  worldSize = undefined,
} = {}) {
  const ring = new Ring(Ring.memory(queueBytes));
  const [warnings, phaseCommands] = [[], []];
  const put = (line, spareBytes) => ring.put(line, spareBytes);
  const queue = new EventQueue({ put, hurry() {}, close() {}, warn: (message) => warnings.push(message) }, nowUs);
  queue.header({ host: 'n1', rank, worldSize });
  let taken = '[\n';
  const trace = () => {
    taken += replacePhaseCommands(ring.take(), (command) => {
      phaseCommands.push(command);
      return '';
    });
    return taken;
  };
  return { recorder: new JobRecorder(queue), trace, events: () => parseTrace(trace()), warnings, phaseCommands };
}

/** A project that has the built package installed. */
export function projectWith(files) {
  const project = tempFolder({ 'package.json': '{"type":"module"}', ...files });
  mkdirSync(join(project, 'node_modules'));
  symlinkSync(ROOT, join(project, 'node_modules/trainwatch'));
  return project;
}

/** Runs `code` in a process of its own, with a `recorder` that writes to the `logdir` that is returned. */
export function startJob(code, { env = {}, files = {}, launcher = [] } = {}) {
  const start = "import { startRecorder } from 'trainwatch/recorder'; const recorder = startRecorder('logs/a');";
  const cwd = projectWith({ 'job.js': `${start}\n${code}`, ...files });
  const [command, ...args] = [...launcher, process.execPath, 'job.js'];
  const child = spawn(command, args, { cwd, env: { ...process.env, ...env } });
  onTestFinished(() => void child.kill('SIGKILL'));
  const logdir = join(cwd, 'logs/a');
  const ending = Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]).then(
    ([[code, signal], stdout, stderr]) => ({ code, signal, stdout, stderr }),
  );
  const traceHas = (part) => expect.poll(() => traceTexts(logdir).join(), { timeout: 50_000 }).toMatch(part);
  return { child, cwd, logdir, ending, traceHas };
}

export function statsOf(logdir) {
  const { runs, problems } = JSON.parse(trainwatch(['stats', logdir, '--json']).stdout);
  const spans = Object.fromEntries(runs[0].spans.map((span) => [span.path.join('/'), span]));
  const metrics = Object.fromEntries(runs[0].metrics.map((metric) => [metric.tag, metric]));
  return { spans, metrics, phases: runs[0].phases, problems };
}

export const docExamples = () =>
  [...readFileSync(join(ROOT, 'docs/typescript-recorder.md'), 'utf8').matchAll(/^```ts\n(.*?)^```/gms)].map(
    ([, code]) => code,
  );

/** Checks `example.ts` against the built declarations as a user's strict project would, and makes `example.js`. */
export const COMPILE_EXAMPLE = [
  join(ROOT, 'node_modules/typescript/bin/tsc'),
  ...'--strict --target es2022 --module nodenext --types node --typeRoots'.split(' '),
  join(ROOT, 'node_modules/@types'),
  'example.ts',
];
