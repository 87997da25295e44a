// The entry point of the process that reads the logs.
import { Engine, type EngineSetup } from '../../engine/engine.ts';
import { Feed } from '../../engine/feed.ts';
import { OverviewWatch } from '../../engine/finding/overview.ts';
import { Follower } from '../../engine/follower.ts';
import { DashboardView } from '../../engine/views/dashboard.ts';
import type { OverviewRequest } from '../../model/running-job.ts';
import { describeBug, redirectWarnings, UsageError } from '../exit.ts';
import { requireSlurmJob } from '../read-logs.ts';
import { runCheck } from './check.ts';
import type { FromEngine, ToEngine } from './protocol.ts';

// A send fails only once the command is gone, and then 'disconnect' follows.
const send = (message: FromEngine): void => void process.send?.(message, () => {});

const crash = (error: unknown): void =>
  send(
    error instanceof UsageError
      ? { type: 'refusal', message: error.message }
      : { type: 'crash', description: describeBug(error) },
  );

function follow(setup: EngineSetup): Feed {
  const engine = Engine.open(setup);
  const feed = new Feed(new DashboardView(engine), {
    snapshot: (snapshot) => send({ type: 'snapshot', snapshot }),
    unchanged: () => send({ type: 'unchanged' }),
  });
  void requireSlurmJob(engine);
  new Follower(engine, () => feed.offer()).start();
  if (engine.logs.readsStdin) void engine.readPipe(process.stdin);
  return feed;
}

function find(request: OverviewRequest): Promise<void> {
  return new OverviewWatch(request, {
    show: (overview) => send({ type: 'overview', overview }),
    touching: (path) => send({ type: 'touching', path }),
  }).start();
}

process.on('uncaughtException', crash);
process.on('unhandledRejection', crash);
// The command was killed outright. This process leads the group that its probe is in.
process.on('disconnect', () => process.kill(-process.pid, 'SIGKILL'));
redirectWarnings((message) => send({ type: 'warning', message }));

let feed: Feed | undefined;
process.on('message', async (message: ToEngine) => {
  if (message.type === 'follow') feed = follow(message.setup);
  else if (message.type === 'view') feed?.show(message.view);
  else if (message.type === 'next') feed?.next();
  else if (message.type === 'find') await find(message.request);
  else send({ type: 'checked', result: await runCheck(message.setup, message.request, send) });
});
