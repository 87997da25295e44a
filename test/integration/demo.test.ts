import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { tempFolder } from '../support/folders.ts';
import { metricOn, showsStepAfter, stepOn } from '../support/screen-reading.ts';
import { startTrainwatch } from '../support/tmux.ts';

async function startDemo() {
  const temp = tempFolder();
  const pane = startTrainwatch(['demo'], { width: 160, height: 48, env: { TMPDIR: temp } });
  const screen = await pane.waitFor(showsStepAfter(3), (shown) => metricOn(shown, 'train/loss'));
  expect(readdirSync(temp)).toHaveLength(1);
  return { pane, screen, temp };
}

test('the sparklines move and the span tree is live', async () => {
  const { pane, screen } = await startDemo();
  const moved = (tag) => (later) =>
    metricOn(later, tag)?.sparkline.length > 1 && metricOn(later, tag).sparkline !== metricOn(screen, tag)?.sparkline;
  await pane.waitFor(showsStepAfter(stepOn(screen)), moved('train/loss'), moved('train/accuracy'));

  const openLoop = /● training_loop\D+([\d.]+) s/;
  const clockOn = (shown) => Number(shown.match(openLoop)?.[1]);
  const tree = await pane.waitFor('● application', openLoop, /[├└].*model_forward/, /[├└].*model_backward/);
  await pane.waitFor((later) => clockOn(later) > clockOn(tree));
});

test.each([
  ['q', (pane) => pane.sendKeys('q')],
  ['SIGTERM', (pane) => pane.signal('trainwatch.js', 'SIGTERM')],
  ['SIGKILL', (pane) => pane.signal('trainwatch.js', 'SIGKILL')],
  ['a hang-up', (pane) => pane.hangUp()],
])('%s leaves no folder and no process', async (_, end) => {
  const { pane, temp } = await startDemo();
  end(pane);
  await pane.expectNoProcessLeft();
  expect(readdirSync(temp)).toEqual([]);
});
