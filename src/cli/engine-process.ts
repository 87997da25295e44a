// The entry point of the process that reads the logs.
import { Baseline } from '../engine/baseline.ts';
import { Engine } from '../engine/engine.ts';
import { Feed } from '../engine/feed.ts';
import { Follower } from '../engine/follower.ts';
import type { LogOptions } from '../engine/logs.ts';
import type { JobOptions } from '../model/job-options.ts';
import { readHost } from '../probes/host.ts';
import type { FromEngine, ToEngine } from './engine-protocol.ts';
import { describeBug } from './exit.ts';
import { watchGpus } from './gpu-watch.ts';
import { openLogs } from './separate-logs.ts';

const HOST_INTERVAL_MS = 4000;
const FIRST_CPU_READING_MS = 300;

// A send fails only once the screen is gone, and then 'disconnect' follows.
const send = (message: FromEngine): void => void process.send?.(message, () => {});
const crash = (error: unknown): void => send({ type: 'crash', description: describeBug(error) });

function start(options: LogOptions, job: JobOptions, baselineOptions?: LogOptions): Feed {
  const { candidate, baseline } = openLogs(options, baselineOptions);
  const engine = new Engine(candidate, job, baseline && new Baseline(baseline, job));
  const feed = new Feed(engine, (snapshot) => send({ type: 'answer', snapshot }));
  new Follower(engine.logs, () => feed.offer(), baseline).start();
  if (options.readsStdin) void engine.logs.readPipe(process.stdin);
  watchGpus((reading) => engine.hardware.addGpus(reading));
  const sampleHost = async (): Promise<void> => engine.hardware.addHost(await readHost());
  void sampleHost();
  setTimeout(sampleHost, FIRST_CPU_READING_MS);
  setInterval(sampleHost, HOST_INTERVAL_MS);
  return feed;
}

process.on('uncaughtException', crash);
process.on('unhandledRejection', crash);
// The screen was killed outright. This process leads the group that its probe is in.
process.on('disconnect', () => process.kill(-process.pid, 'SIGKILL'));

let feed: Feed | undefined;
process.on('message', (message: ToEngine) => {
  if (message.type === 'start') feed = start(message.logs, message.job, message.baseline);
  else if (message.type === 'view') feed?.show(message.view);
  else feed?.next();
});
