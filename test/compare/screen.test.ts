import { appendFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { baselineLine } from '../../src/ui/header/baseline.ts';
import { unstyled } from '../../src/ui/text/style.ts';
import { widthOf } from '../../src/ui/text/width.ts';
import { trainwatch } from '../support/cli.ts';
import { START_SEC, scalars } from '../support/event-files.ts';
import { tempFolder, writeFiles } from '../support/folders.ts';
import { startTrainwatch } from '../support/tmux.ts';
import { compared, curve, jobFiles } from './jobs.ts';

test('the line drops detail as the pane narrows', async () => {
  const comparison = await compared({ hparams: 'lr: 0.0003\n' }, { stepSec: 1.08, hparams: 'lr: 0.001\n' });
  const at = (width) => unstyled(baselineLine({ name: 'runs/old', state: 'ready', comparison }, width));
  expect([100, 80, 40].map(at)).toEqual([
    'vs runs/old: loss 2.462 vs 2.462 at step 300 (within noise) · 8% slower · lr 3e-4 → 1e-3',
    'vs runs/old: loss 2.462 vs 2.462 (within noise) · 8% slower · lr 3e-4 → 1e-3',
    'vs runs/old: loss ≈ same · 8% slower',
  ]);
  for (let width = 24; width < 120; width++) expect(widthOf(at(width))).toBeLessThanOrEqual(width);
});

test('text from logs cannot steer the terminal', async () => {
  const comparison = await compared({ hparams: 'optimizer: sgd\n' }, { hparams: 'optimizer: "\\e[2J"\n' });
  const line = unstyled(baselineLine({ name: 'a\x1b[H', state: 'ready', comparison }, 200));
  expect(line).toContain('optimizer sgd → \\x1b[2J');
  expect(line).not.toContain('\x1b');
});

test.each([[['runs']], [['runs/new', 'runs/old']]])('a newer baseline within %j is not the job shown', (logdirs) => {
  const cwd = tempFolder({
    ...jobFiles({ folder: 'runs/new', steps: 100 }),
    ...jobFiles({ folder: 'runs/old', startSec: START_SEC + 9000 }),
  });
  symlinkSync('old', join(cwd, 'runs/best'));
  const lines = trainwatch([...logdirs, '--once', '--baseline', 'runs/old'], { cwd }).stdout.split('\n');
  expect(lines[0]).toMatch(/^runs\/new +○/);
  expect(lines[4]).toMatch(/^vs runs\/old: loss .* at step 100/);
});

test('live, a baseline is missed, then found, then followed as it grows', async () => {
  const cwd = tempFolder(jobFiles({ folder: 'new' }));
  const pane = startTrainwatch(['new', '--baseline', 'old'], { cwd });
  await pane.waitFor('vs old: no such directory', 'step 300');
  writeFiles(cwd, jobFiles({ folder: 'old', steps: 100 }));
  await pane.waitFor(/vs old: loss .* at step 100/);
  const values = (step) => ({ 'train/loss': curve(step) });
  const more = scalars({ from: 101, to: 200, startSec: START_SEC + 101, values });
  appendFileSync(join(cwd, 'old/events.out.tfevents.1.host'), more);
  expect(await pane.waitFor(/vs old: loss .* at step 200/)).toContain('speed within noise');
});
