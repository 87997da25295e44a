// The dashboard beside LEET on one live job: first frame, CPU, memory, bytes, lag, and the job suspended.
import { setTimeout as sleep } from 'node:timers/promises';
import { killProcessesIn } from '../../support/processes.js';
import { startLiveJob } from '../live-job.js';
import { Pane, TMUX_MISSING } from '../pane.js';
import { hasModules, leetCommand, OFFLINE } from '../peers.js';
import { BIN } from '../product.js';
import { median, printRow, race } from '../race.js';

const HISTORY_STEPS = 1_000_000;
const SETTLING_SEC = 20;
const [PERIODS, PERIOD_SEC] = [3, 20];

const OUR_STEP = /^step ([\d,]+)/m;
const LEET_STEP = /_step +(\d+)/;

/** Measures all panes over the same periods, so that the machine's load falls on all alike. */
async function compare(title, panes, figures) {
  const periods = [];
  for (let count = 0; count < PERIODS; count++)
    periods.push(await Promise.all(Object.values(panes).map((pane) => pane.measure(PERIOD_SEC))));
  for (const [figure, unit, digits] of figures) {
    console.log(`  ${title}: ${unit}`);
    const valuesOf = (at) => periods.map((period) => period[at][figure]);
    for (const [at, name] of Object.keys(panes).entries()) printRow(name, valuesOf(at), valuesOf(0), digits);
  }
}

/** From the flush of each step until the screen shows it or a later one. */
async function lagsOf(pane, pattern, { flushedAtMs }) {
  const shownStep = () => Number(pattern.exec(pane.screen)?.[1].replaceAll(',', ''));
  const seen = [];
  for (const endMs = Date.now() + 15_000; Date.now() < endMs; await sleep(15)) seen.push([shownStep(), Date.now()]);
  const steps = [...flushedAtMs].filter(([step]) => step > seen[0][0] && step <= seen.at(-1)[0]);
  return steps.map(([step, flushedMs]) => (seen.find(([shown]) => shown >= step)[1] - flushedMs) / 1000);
}

export async function run(folder) {
  if (TMUX_MISSING) return console.log(TMUX_MISSING);
  if (!hasModules('torch', 'tensorboard', 'wandb')) return;
  const job = await startLiveJob(folder);
  const ours = (logdir) => new Pane(folder, [process.execPath, BIN, logdir]);
  const leet = () => new Pane(folder, leetCommand(job.wandb), OFFLINE);
  const firstFrame = (open, pattern) => async () => {
    const pane = open();
    const shownMs = await pane.waitFor(pattern).finally(() => pane.close());
    return (shownMs - pane.startMs) / 1000;
  };
  console.log('  the first frame with data: seconds');
  await race({ trainwatch: firstFrame(() => ours(job.events), OUR_STEP), LEET: firstFrame(leet, LEET_STEP) });

  const longJob = await startLiveJob(folder, HISTORY_STEPS);
  const panes = { trainwatch: ours(job.events), LEET: leet() };
  const onHistory = ours(longJob.events);
  await onHistory.waitFor(/running/);
  await sleep(1000 * SETTLING_SEC);
  await compare('live', { ...panes, 'trainwatch, after 10M points': onHistory }, [
    ['cpuPercent', 'percent of a core', 2],
    ['pssMb', 'MB of PSS', 0],
    ['bytesPerSec', 'bytes a second to the terminal', 0],
  ]);
  onHistory.close();
  killProcessesIn(longJob.folder);

  console.log('  from a flushed write to the screen: seconds');
  const lags = [await lagsOf(panes.trainwatch, OUR_STEP, job), await lagsOf(panes.LEET, LEET_STEP, job)];
  for (const [at, name] of Object.keys(panes).entries()) printRow(name, lags[at], [median(lags[0])], 2);

  job.signal('SIGSTOP');
  await sleep(10_000);
  await compare('suspended', panes, [
    ['cpuPercent', 'percent of a core', 2],
    ['bytesPerSec', 'bytes a second to the terminal', 0],
  ]);
  for (const pane of Object.values(panes)) pane.close();
  killProcessesIn(job.folder);
}
