import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN } from '../support/cli.ts';
import { tempFolder } from '../support/folders.ts';
import { showsMetric, showsStep } from '../support/screen-reading.ts';
import { start } from '../support/tmux.ts';

const iteration = (step) => ` iteration ${step}/ 100 | consumed samples: ${8 * step} | lm loss: ${100 / step} |\n`;

test('a log on a pipe is followed, and keys still come from the terminal', async () => {
  const cwd = tempFolder({ 'pod.txt': iteration(10) });
  // Unlike a shell's pipeline, this does not wait for the writer once the dashboard has quit.
  const pane = start(['bash', '-c', 'exec "$0" "$1" - < <(tail -f pod.txt)', process.execPath, BIN], { cwd });
  await pane.waitFor(showsStep(10), showsMetric('lm loss', 10));
  appendFileSync(join(cwd, 'pod.txt'), iteration(20));
  await pane.waitFor(showsStep(20), showsMetric('lm loss', 5));
  pane.sendKeys('q');
  expect(await pane.exitCode()).toBe(0);
  expect(pane.stty().after).toBe(pane.stty().before);
});
