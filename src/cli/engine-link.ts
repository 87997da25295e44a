// The screen's end of the engine process. A read stuck on a dead mount stops only that process, which can be killed.
import { fork } from 'node:child_process';
import type { Snapshot } from '../model/snapshot.ts';
import type { ViewRequest } from '../model/view-request.ts';
import type { FromEngine, ToEngine } from './engine-protocol.ts';
import type { EngineSetup } from './engine-setup.ts';
import { exitOnError, UsageError } from './exit.ts';

export interface EngineLink {
  request(view: ViewRequest): void;
  onAnswer(listener: (snapshot: Snapshot) => void): void;
}

export function startEngine(setup: EngineSetup): EngineLink {
  const child = fork(new URL('./engine.js', import.meta.url), {
    // Left alone, the young heap grows to 32 MB on garbage that dies with each snapshot.
    execArgv: ['--max-semi-space-size=2'],
    // Node parses these certificates before it runs anything, which can take longer than the first read.
    env: setup.outside.dcgm ? process.env : { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
    // Its own process group, so that one signal ends it and its GPU probe.
    detached: true,
    serialization: 'advanced',
    stdio: [setup.logs.readsStdin ? 0 : 'ignore', 'ignore', 'ignore', 'ipc'],
  });
  process.on('exit', () => killGroup(child.pid));
  child.on('error', exitOnError);
  child.on('close', (code, signal) => exitOnError(`the reading process ended with ${signal ?? `exit code ${code}`}`));

  // A send fails only once the engine is gone, which 'close' reports better.
  const send = (message: ToEngine): void => void child.send(message, () => {});
  let listener: (snapshot: Snapshot) => void = () => {};
  child.on('message', (message: FromEngine) => {
    if (message.type === 'crash') exitOnError(message.description);
    if (message.type === 'refusal') exitOnError(new UsageError(message.message));
    listener(message.snapshot);
    send({ type: 'next' });
  });
  send({ type: 'start', setup });
  return {
    request: (view) => send({ type: 'view', view }),
    onAnswer(added) {
      listener = added;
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
