// What a healthy, a crashed, a hung and a finished job, and a sweep, look like before any key is pressed.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import stringWidth from 'string-width';
import { describe, expect, test } from 'vitest';
import { frameLines } from '../../src/ui/frame.ts';
import { unstyled } from '../../src/ui/text/style.ts';
import { stopClock } from '../support/clock.ts';
import { gpuJson, probeFile } from '../support/clusters.ts';
import { eventFile } from '../support/event-files.ts';
import { ROOT, tempFolder } from '../support/folders.ts';
import { attach } from '../support/logs.ts';
import { Screen } from '../support/screens.ts';
import { Trace } from '../support/traces.ts';
import { writtenAt } from '../support/verdicts.ts';

const NOW_SEC = stopClock();
const LOG = 'events.out.tfevents.1.node';
const STEPS = 200;
const PARTS = { data_loading: 0.05, model_forward: 0.3, zero_grad: 0.01, model_backward: 0.6, optimizer_update: 0.04 };
const BRAILLE = /[⠁-⣿]/;
const STUCK = [{ file: '/work/train.py', line: 88, function: 'refresh_cache' }];
const WAITING = [
  { file: '/env/site-packages/torch/distributed/distributed_c10d.py', line: 9, function: 'all_reduce' },
  { file: '/work/train.py', line: 40, function: 'main' },
];
const TRACEBACK = [
  'Traceback (most recent call last):',
  '  File "/work/train.py", line 78, in <module>',
  '  File "/work/train.py", line 36, in lookup',
  "KeyError: 'label_map'\n",
].join('\n');

const scalarsAt = (step) => ({
  'train/loss': 1 + 100 / (step + 24),
  ...(step % 50 === 0 && { 'val/loss': { 50: 2.5, 100: 2, 150: 1.75, 200: 1.8 }[step], 'val/acc': step / 250 }),
  'train/grad_norm': 0.5 + (step % 7) / 100,
  'train/learning_rate': 3e-4 - step * 1e-7,
  'memory/rss_bytes': 308 * 2 ** 20 + (step % 2),
  epoch: Math.floor(step / 80),
  loss_scale: 1024,
});

/** Two ranks that took 200 steps of a second, until `quietSec` ago. */
function jobFiles({ quietSec = 0, totalSteps = 1000, ending = (trace) => trace } = {}) {
  const traces = [0, 1].map((rank) => {
    const trace = new Trace(NOW_SEC - quietSec - STEPS - 3, { rank, world_size: 2, host: 'n1' }, 7000 + rank);
    trace.event({ ph: 'M', name: 'trainwatch_settings', args: { total_steps: totalSteps } });
    trace.begin('application').span('data_loader_initialization', 1).span('model_initialization', 2);
    trace.begin('training_loop');
    for (let step = 1; step <= STEPS; step++) trace.step(step, PARTS, rank === 0 && scalarsAt(step));
    return [`rank${rank}.trace.json`, String(ending(trace, rank))];
  });
  return Object.fromEntries(traces);
}

async function screenOf(files, quietSec = 0, [width, height] = [80, 24]) {
  return new Screen(await attach(writtenAt(tempFolder(files), NOW_SEC - quietSec)), width, height);
}

const inNextStep = (trace) => trace.begin('training_single_iteration', { step: STEPS + 1 }).begin('data_loading');
const withStack = (trace, rank) =>
  inNextStep(trace).event({
    ph: 'i',
    name: 'trainwatch_stack',
    args: { frames: rank ? STUCK : WAITING, there_sec: 0 },
  });

const JOBS = {
  healthy: () =>
    screenOf({
      ...jobFiles({ ending: inNextStep }),
      'n1.probe.jsonl': probeFile('n1', NOW_SEC, () => [gpuJson(0), gpuJson(1)]),
    }),
  crashed: () =>
    screenOf(
      {
        ...jobFiles({ quietSec: 600, ending: inNextStep }),
        'rank0.log':
          'Traceback (most recent call last):\n  File "/work/train.py", line 40, in main\nRuntimeError: Connection closed by peer [10.0.0.2]:5397\n',
        'rank1.log': TRACEBACK,
      },
      600,
    ),
  hung: () => screenOf(jobFiles({ quietSec: 600, ending: withStack }), 600),
  finished: () => screenOf(jobFiles({ totalSteps: STEPS, ending: (trace) => trace.end().end() })),
  async sweep() {
    const logdir = tempFolder();
    cpSync(join(ROOT, 'test/fixtures/sweep'), logdir, { recursive: true });
    const screen = new Screen(await attach(writtenAt(logdir, NOW_SEC - 3600))).press('r');
    while (screen.snapshot.runs.pending > 0);
    return screen;
  },
};

const SIZES = [
  [80, 24],
  [120, 36],
  [200, 50],
  [44, 40],
];

/** With each sentence on one line, however it was wrapped. */
const unwrapped = (text) => text.replace(/\n {2}(?=[^│ ])/g, ' ');

/** What each job must show at every size, from the top down. */
const IN_ORDER = {
  healthy: [
    /● running/,
    /^step 200\/1,000 .*20%/m,
    /ETA 13m (19|20)s/,
    /^loss 1\.446 +1\.00 s\/step/m,
    /a─ train\/loss 1\.446/,
    BRAILLE,
    /train\/loss .* 1\.446/,
    /● (training_single_iteration|step) /,
    /● (data_loading|data) .* 5%/,
    /(model_)?forward .* 30%/,
    /(model_)?backward .* 60%/,
    /optimizer(_update)? .* 4%/,
  ],
  crashed: [
    /× failed.*\n× rank 1 .*KeyError: 'label_map'/,
    /│ +\/work\/train\.py:36 in lookup/,
    /step 200\/1,000/,
    BRAILLE,
  ],
  hung: [
    /× stalled.*\n× no data for 10m/,
    /│ rank 1 on n1.*\n.*│ > \/work\/train\.py:88 in refresh_cache/,
    /│ > \/work\/train\.py:40 in main/,
    BRAILLE,
    /rank 1\b[\s\S]*data(_loading)? .*10m 00s/,
  ],
  finished: [/○ finished.*\nbest val\/loss 1\.750 at step 150/, /ran for 3m 23s/, BRAILLE, /forward.* 30%/],
  sweep: [/8 jobs/, /job .*\n.* lr_0\.001 +finished .*0\.4837/, /lr_1 +finished/, /─ lr_0\.001 0\.6269/, /0\.[56]0?┤/],
};

describe.each(Object.keys(JOBS))('the %s screen', (name) => {
  test('answers at a glance, fills every row and overflows none, at each size', async () => {
    const screen = await JOBS[name]();
    for (const [width, height] of SIZES) {
      screen.size = { width, height };
      const lines = frameLines(screen.frame).map(unstyled);
      const where = `at ${width}x${height}:\n${screen.text}\n`;
      expect(
        lines.map((line) => stringWidth(line)),
        where,
      ).toEqual(Array(height).fill(width));
      expect(
        lines.filter((line) => line.trim() === ''),
        where,
      ).toEqual([]);
      expect(screen.text, where).not.toMatch(/[a-z]…[a-z_]*(orward|ward|eration|itialization)/);
      let rest = name === 'crashed' ? unwrapped(screen.text) : screen.text;
      for (const pattern of IN_ORDER[name]) {
        expect(rest, where).toMatch(pattern);
        rest = rest.slice(rest.search(pattern));
      }
      if (name === 'healthy') expect(screen.text, where).toMatch(/95% +(1200\/1400|600\/700) W/);
    }
  });
});

describe('the header', () => {
  test('has the epoch and the elapsed time', async () => {
    expect((await JOBS.healthy()).lines[1]).toMatch(/epoch 2 · 3m elapsed · ETA/);
  });

  test('names a sibling that failed, also in a narrow pane', async () => {
    const steps = 'step 1/100 loss 2.5\nstep 2/100 loss 2.4\nstep 3/100 loss 2.3\n';
    const logdir = tempFolder({
      [`b/${LOG}`]: eventFile({ to: 50, startSec: NOW_SEC - 50 }),
      'a/train.log': steps + TRACEBACK,
    });
    writtenAt(logdir, NOW_SEC);
    writtenAt(join(logdir, 'a'), NOW_SEC - 3600);
    const screen = new Screen(await attach(logdir), 100);
    expect(screen.lines[0]).toMatch(/b +1 of 2 jobs +× a failed/);
    screen.size.width = 44;
    expect(screen.lines[0]).toMatch(/× (a|1 other) failed/);
  });

  test('drops the ETA once the job is quiet', async () => {
    const { text } = await screenOf(jobFiles({ quietSec: 40, ending: withStack }), 40);
    expect(text).toContain('quiet');
    expect(text).not.toContain('ETA');
  });

  test('says how long a hung job ran, and not that so little time has passed', async () => {
    expect((await JOBS.hung()).text).toContain('ran for 3m 23s');
  });

  test('does not call a job healthy on old data', async () => {
    const values = (step) => ({ loss: 10 / step });
    const slow = (ageSec) =>
      screenOf({ [LOG]: eventFile({ to: 30, stepSec: 900, startSec: NOW_SEC - ageSec - 29 * 900, values }) }, ageSec);
    expect((await slow(60)).lines[0]).toContain('● running, healthy');
    expect((await slow(780)).lines[0]).toContain('● running · data 13m old');
  });
});

describe('the metrics', () => {
  test('have the statistics that suit each', async () => {
    const screen = await JOBS.healthy();
    screen.size = { width: 160, height: 48 };
    const figures = (label) =>
      screen.lines
        .find((line) => line.slice(2).startsWith(`${label} `) && /[▁-█]/.test(line))
        .replace(/^.*[▁-█] +/, '')
        .split(/ {2,}/);
    expect(figures('val/loss')).toEqual(['1.800', '↑3%', '1.750', '2.013', '1.750', '2.500', '0.2966']);
    expect(figures('val/acc').slice(0, 3)).toEqual(['0.8000', '↑33%', '0.8000']);
    expect(figures('step time').slice(-2)).toEqual(['1.00 s', '1.00 s']);
    expect(figures('train/grad_norm')[1]).toBe('flat');
    expect(figures('train/learning_rate')).toEqual(['2.80e-4']);
    expect(figures('epoch')).toEqual(['2']);
    expect(figures('memory/rss_bytes')[0]).toBe('308 MiB');
  });

  test('fold away when constant or repeated, until unfolded or searched for', async () => {
    const values = (step) => ({ 'train/lr': 3e-4 - (step + 1) * 1e-7, hp_metric: -1 });
    const screen = await screenOf({
      ...jobFiles(),
      [LOG]: eventFile({ to: STEPS, startSec: NOW_SEC - STEPS, values }),
    });
    const shown = (pattern) => screen.labels.filter((label) => pattern.test(label));
    expect(shown(/lr|learning_rate/)).toHaveLength(1);
    expect(shown(/hp_metric|loss_scale/)).toEqual([]);
    expect(screen.press('end').text).toMatch(/› ▸ 3 more +constant or repeated/);
    screen.press('right');
    expect(shown(/lr|learning_rate|hp_metric|loss_scale/)).toHaveLength(4);
    expect(screen.press('end', 'left').text).toContain('› ▸ 3 more');
    expect(screen.press('/', ...'scale').labels).toEqual(['loss_scale']);
  });

  test("fold a second logger's copy of the loss, and keep another loss", async () => {
    const values = (step) => ({ train_loss_step: scalarsAt(step + 1)['train/loss'], train_loss_aux: 2 / (step + 1) });
    const screen = await screenOf(
      { ...jobFiles(), [LOG]: eventFile({ to: STEPS - 1, startSec: NOW_SEC - STEPS, values }) },
      0,
      [120, 50],
    );
    const losses = screen.labels.filter((label) => /^train.loss/.test(label));
    expect(losses).toHaveLength(2);
    expect(losses).toContain('train_loss_aux');
  });

  test("call a progress bar's rate the step time", async () => {
    const bar = (step) =>
      ` ${step}%|#| ${step}/100 [00:${10 + step}<01:00,  2.00it/s, loss=${(9 / step).toFixed(3)}]\r`;
    const screen = await screenOf({ 'train.log': Array.from({ length: 40 }, (_, at) => bar(at + 1)).join('') });
    expect(screen.labels).toEqual(['loss', 'step time']);
  });

  test('are drawn by epoch where the log counts only epochs', async () => {
    const screen = await screenOf({ 'history.csv': 'epoch,loss\n0,3\n1,2\n2,1\n' });
    expect(screen.text).toContain('by epoch');
    expect(screen.press('enter').text).toMatch(/by epoch[\s\S]*\nepoch 2 +loss 1/);
  });
});

describe('the charts', () => {
  const drawn = (values) => screenOf({ [LOG]: eventFile({ to: 400, startSec: NOW_SEC - 400, values }) });

  test('show validation points that lie inside the band of the training loss', async () => {
    const screen = await drawn((step) => ({
      'train/loss': 1 + (step % 2),
      ...(step % 50 === 0 && { 'val/loss': 1.5 }),
    }));
    const inColour = frameLines(screen.frame).join('').split('\x1b[35m').slice(1);
    // The curve's letter covers the last of the eight.
    expect(inColour.filter((text) => BRAILLE.test(text[0]))).toHaveLength(7);
  });

  test('draw a change that is too small to label as flat, until the chart is opened', async () => {
    const screen = await drawn((step) => ({ 'memory/rss_bytes': 305 * 2 ** 20 + 1000 * step }));
    const curveRows = () => screen.lines.filter((line) => BRAILLE.test(line)).length;
    expect(screen.press('down').text).toContain('300 MiB┤');
    expect(curveRows()).toBeLessThanOrEqual(2);
    screen.press('enter');
    expect(curveRows()).toBeGreaterThan(8);
  });
});

describe('the spans', () => {
  test('give no figure for a span that has been open for less than a trace takes to arrive', async () => {
    const { text } = await screenOf(jobFiles({ quietSec: 0.4, ending: inNextStep }));
    expect(text).toMatch(/● data_loading .* <1 s /);
  });

  test('leave no row blank while they scroll', async () => {
    const { lines } = (await JOBS.healthy()).press('tab');
    expect(lines.join('\n')).toMatch(/spans · rank 0 · 1-\d of 10[\s\S]*› ● application/);
    expect(lines).not.toContain('');
  });

  test('count an open one up to now in its share', async () => {
    const saving = (trace) => trace.begin('checkpoint_save_sync');
    const { text } = await screenOf(jobFiles({ quietSec: 110, ending: saving }), 110, [120, 50]);
    expect(text).toMatch(/● checkpoint_save_sync +1m 50s +35%/);
  });

  test("give a step's part the share that its finding gives, whatever came before the recent steps", async () => {
    const trace = new Trace(NOW_SEC - 350).begin('training_loop');
    for (let step = 1; step <= 350; step++)
      trace.step(
        step,
        step <= 200 ? { data_loading: 0.01, model_forward: 0.99 } : { data_loading: 0.4, model_forward: 0.6 },
      );
    const { text } = await screenOf({ 'a.trace.json': String(trace) });
    expect(text).toContain('data_loading takes 40% of a step');
    expect(text).toMatch(/├ +data_loading .* 40%$/m);
  });

  test("are the culprit's, and Enter on a rank or a finding goes to that rank's", async () => {
    const screen = await JOBS.crashed();
    screen.size = { width: 120, height: 36 };
    expect(screen.text).toMatch(/spans · rank 1[\s\S]* 0 n1 stopped after rank 1.*\n × +1 n1 failed first/);
    expect(screen.press('shift+tab', 'shift+tab', 'enter').text).toContain('spans · rank 0');
    expect(screen.press('6', 'enter', 'escape').text).toContain('spans · rank 1');
  });
});

test('a pane that is opened below a diagnosis gets half of the rows that are left', async () => {
  const { lines } = (await JOBS.crashed()).press('6');
  const [body, pane] = [/─ \[\d\]/, /─ \[6\] findings/].map((title) => lines.findIndex((line) => title.test(line)));
  expect(lines.length - 1 - pane).toBeGreaterThanOrEqual((lines.length - 1 - body) >> 1);
});

test('a job that died before its first step shows its output', async () => {
  const { text } = await screenOf({ 'train.log': `loading the tokenizer\n${TRACEBACK}` }, 600);
  expect(text).toMatch(/it logged no step[\s\S]*console · train\.log[\s\S]*loading the tokenizer/);
});

test("the list of runs names each job's gravest finding", async () => {
  const screen = await JOBS.sweep();
  screen.size = { width: 120, height: 36 };
  expect(screen.text).toMatch(/▲ lr_0\.003 .* overfitting\n/);
});

test("a diverged job does not set an overlay's scale, and every curve is named", async () => {
  const screen = (await JOBS.sweep()).press('home', 'enter', 'r', 'end', 'space', 'up', 'space', 'home');
  screen.press(...Array(4).fill(['down', 'space']).flat(), 'escape', 'down');
  expect(screen.snapshot.charts[0].curves).toHaveLength(7);
  for (const { label } of screen.snapshot.charts[0].curves) expect(screen.text).toContain(`─ ${label} `);
  const highestTick = () => Number(/([\d.]+)┤/.exec(screen.text)[1]);
  expect(highestTick()).toBeLessThan(5);
  expect(screen.press('o').text && highestTick()).toBeGreaterThan(20);
});

test('the empty screen suggests recording only into a folder', async () => {
  const logdir = tempFolder({ 'train.log': 'starting\n' });
  const advice = async (path) => new Screen(await attach(path), 200).text;
  expect(await advice(logdir)).toContain(`\n  trainwatch run --logdir ${logdir} -- python train.py\n`);
  for (const name of ['train.log', 'later.out'])
    expect(await advice(join(logdir, name))).not.toMatch(/--logdir|SummaryWriter/);
});
