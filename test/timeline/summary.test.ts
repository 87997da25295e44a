import { join } from 'node:path';
import { expect, test } from 'vitest';
import { trainwatch } from '../support/cli.ts';
import { eventFile } from '../support/event-files.ts';
import { ROOT, tempFolder } from '../support/folders.ts';
import { hostileSweep } from '../support/hostile-job.ts';

const summary = (logdir, ...flags) => trainwatch(['summary', logdir, ...flags]).stdout;

test('Markdown has the verdict, the diagnosis, the timeline, the speed, the split and the curves', () => {
  const text = summary(join(ROOT, 'test/fixtures/endings/crashed-resumed-finished/logs'));
  expect(text).toContain('**finished at step 1,000, with ');
  expect(text).toContain('**warning, loss_spike:** train/loss spiked from 0.2805 to 96.71 at step 300.');
  expect(text).toMatch(/\| crashed \| 700 \|.*CUDA out of memory/);
  expect(text).toContain('| 56.5 ms/step |');
  expect(text).toContain('**All time:** stalled 43%');
  expect(text).toMatch(/\| train\/loss \| [▁-▇]+█[▁-▇]+ \(log\) \| 0.2152 \| [\d.]+ \| 96.71 \|/);
});

test('text from logs stays text in Markdown, and a folder of jobs has its table', () => {
  const logdir = hostileSweep();
  const text = summary(logdir);
  expect(text).toContain(trainwatch(['list', logdir, '--markdown']).stdout.split('\n\n')[1]);
  expect(text).toMatch(/^````text$[\s\S]*^ValueError: ``` <\/pre>[\s\S]*^````$/m);
  expect(text.replace(/^````text$[\s\S]*^````$/m, '')).not.toMatch(/(?<!\\)[<`[]/);
  expect(text).toContain('| \\[link\\](/page) \\| \\*\\*bold\\*\\* \\`code\\` |');
});

test.each(['markdown', 'html'])('%s holds no secret', (format) => {
  const text = summary(hostileSweep(), '--format', format);
  expect(text).toMatch(/postgresql:\/\/lab:[\s\S]*api_key/);
  expect(text).not.toMatch(/hunter2|opensesame/);
});

test('curves that are constant, never finite or a single point are drawn with finite coordinates', () => {
  const values = (step) => ({
    loss: 0,
    gone: Number.NaN,
    wild: step % 2 ? 3e38 : -3e38,
    ...(step === 3 && { val_loss: 2 }),
  });
  const page = summary(tempFolder({ 'events.out.tfevents.1.a': eventFile({ to: 30, values }) }), '--format', 'html');
  expect(page.match(/<svg/g).length).toBeGreaterThanOrEqual(3);
  expect(page).toContain('<title>not finite</title>');
  expect(page).not.toMatch(/="[^"]*(NaN|Infinity|undefined)/);
});

test('a step time that never changes is given with its unit', () => {
  const logdir = tempFolder({ 'events.out.tfevents.1.a': eventFile({ to: 30, stepSec: 0.25 }) });
  expect(summary(logdir)).toContain('With one value: step time 250 ms');
});

test('a short job has its time in full, and a single test result is given once', () => {
  const values = (step) => ({ 'train/loss': 1 / step, ...(step === 30 && { 'test/loss': 0.5 }) });
  const text = summary(tempFolder({ 'events.out.tfevents.1.a': eventFile({ to: 30, stepSec: 0.03, values }) }));
  expect(text).toContain('| 870 ms |');
  expect(text.match(/test\/loss/g)).toHaveLength(1);
});
