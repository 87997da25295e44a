// The process behind `trainwatch demo`. It prints only when it fails, since it may share the dashboard's terminal.
import { setTimeout as wait } from 'node:timers/promises';
import { Recorder } from '../src/recorder/recorder.ts';
import { parseArguments } from './arguments.ts';
import { train } from './training-job.ts';

const EXIT_FAILED = 1;
const EXIT_USAGE = 2;

const firstLineOf = (error: unknown) => (error instanceof Error ? error.message : String(error)).split('\n')[0];

function argumentsOrExit() {
  try {
    return parseArguments(process.argv.slice(2));
  } catch (error) {
    console.error(`demo: ${firstLineOf(error)} (usage: demo.js LOGDIR [--steps N])`);
    process.exit(EXIT_USAGE);
  }
}

const options = argumentsOrExit();
const recorder = new Recorder(options.logdir);

for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'] as const) {
  process.once(signal, () => {
    recorder.end({ signal });
    // The handler is gone now, so the parent sees a death by this signal.
    process.kill(process.pid, signal);
  });
}

if (process.send) {
  // Losing the parent is a hang-up, and it may have happened while this module loaded.
  const hangUp = () => process.kill(process.pid, 'SIGHUP');
  if (process.connected) process.once('disconnect', hangUp);
  else hangUp();
  // Listening would otherwise keep the process alive after its last step.
  process.channel?.unref();
}

try {
  await train(recorder, { ...options, wait });
  recorder.end({ exitCode: 0 });
} catch (error) {
  recorder.end({ error });
  console.error(`demo: ${firstLineOf(error)}`);
  process.exitCode = EXIT_FAILED;
}
