// A command's end of the engine process. A read stuck on a dead mount stops only that process, which can be killed.
import { fork } from 'node:child_process';
import { isatty } from 'node:tty';
import type { EngineSetup } from '../../engine/engine.ts';
import type { Snapshot } from '../../model/snapshot.ts';
import type { ViewRequest } from '../../model/view-request.ts';
import { exitOnError, KilledError, UsageError, warn } from '../exit.ts';
import type { EngineAnswer, FromEngine, ToEngine } from './protocol.ts';

/** A fault of our own would raise another, such as SIGABRT or SIGSEGV. */
const OUTSIDE_SIGNALS = ['SIGKILL', 'SIGTERM', 'SIGINT', 'SIGHUP', 'SIGQUIT', 'SIGXCPU', 'SIGUSR2'];

export interface EngineProcess {
  send(message: ToEngine): void;
  /** Ends it and its GPU probe, without waiting: a process that is stuck in the kernel may never go. */
  stop(): void;
}

export function startEngineProcess(
  setup: EngineSetup,
  nodeFlags: string[],
  onAnswer: (answer: EngineAnswer) => void,
): EngineProcess {
  const child = fork(new URL('./engine.js', import.meta.url), {
    execArgv: nodeFlags,
    // Node parses these certificates before it runs anything, which can take longer than the first read.
    env: setup.dcgmUrl ? process.env : { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
    // Its own process group, so that one signal ends it and its GPU probe.
    detached: true,
    serialization: 'advanced',
    // Standard input is read as `-`, and may also be named as /dev/stdin.
    stdio: [setup.logs.readsStdin || !isatty(0) ? 0 : 'ignore', 'ignore', 'ignore', 'ipc'],
  });
  const onClose = (code: number | null, signal: string | null): never =>
    exitOnError(
      signal && OUTSIDE_SIGNALS.includes(signal)
        ? new KilledError(signal)
        : `the reading process ended with ${signal ?? `exit code ${code}`}`,
    );
  const stop = (): void => {
    process.off('exit', stop);
    child.off('close', onClose).unref();
    child.channel?.unref();
    killGroup(child.pid);
  };
  process.on('exit', stop);
  child.on('error', exitOnError).on('close', onClose);
  child.on('message', (message: FromEngine) => {
    if (message.type === 'crash') exitOnError(message.description);
    else if (message.type === 'refusal') exitOnError(new UsageError(message.message));
    else if (message.type === 'warning') warn(message.message);
    else onAnswer(message);
  });
  // A send fails only once the engine is gone, which 'close' reports better.
  return { send: (message) => void child.send(message, () => {}), stop };
}

export interface SnapshotSource {
  request(view: ViewRequest): void;
  /** Called every few seconds at least. While nothing changes, it may get the same object again. */
  onSnapshot(listener: (snapshot: Snapshot) => void): void;
  stop(): void;
}

export function followInEngineProcess(setup: EngineSetup): SnapshotSource {
  let listener: (snapshot: Snapshot) => void = () => {};
  let latest: Snapshot | undefined;
  // Left alone, the young heap grows to 32 MB on garbage that dies with each snapshot.
  const { send, stop } = startEngineProcess(setup, ['--max-semi-space-size=2'], (answer) => {
    if (answer.type === 'snapshot') latest = answer.snapshot;
    if (latest) listener(latest);
    send({ type: 'next' });
  });
  send({ type: 'follow', setup });
  return {
    request: (view) => send({ type: 'view', view }),
    onSnapshot(added) {
      listener = added;
    },
    stop() {
      listener = () => {};
      stop();
    },
  };
}

function killGroup(leader: number | undefined): void {
  try {
    if (leader !== undefined) process.kill(-leader, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}
