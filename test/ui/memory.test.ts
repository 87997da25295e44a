import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Engine } from '../../src/engine/engine.ts';
import { tempFolder } from '../support/folders.ts';
import { attach } from '../support/logs.ts';
import { Screen } from '../support/screens.ts';

const LIMIT_BYTES = 1e6;
const STEPS = 100_000;

test('under a memory limit, a long run shows what it shows without one', async () => {
  const logdir = tempFolder({ 'metrics.csv': 'step,timestamp,loss,lr\n' });
  const startSec = Date.now() / 1000 - STEPS / 10;
  const row = (step) =>
    `${step},${startSec + step / 10},${step === 4000 ? 90 : 2 + ((step * 7919) % 100) / 100},${1 / step}\n`;
  const [limited, free] = [new Screen(await attach(logdir), 140, 14), new Screen(await attach(logdir), 140, 14)];
  limited.engine = new Engine(limited.watched.logs, {}, undefined, undefined, LIMIT_BYTES);
  for (let step = 1; step < STEPS; step += 5000) {
    appendFileSync(join(logdir, 'metrics.csv'), Array.from({ length: 5000 }, (_, at) => row(step + at)).join(''));
    limited.engine.keepWithinMemory((await limited.watched.poll(1)).nowSec);
  }
  await free.watched.poll(20);

  const held = limited.watched.logs.store.files.flatMap(({ tracks }) =>
    [...tracks.values()].map(({ columns }) => columns.length - columns.condensedCount),
  );
  expect(24 * held.reduce((sum, count) => sum + count)).toBeLessThan(LIMIT_BYTES);
  for (const key of ['w', 'w']) expect(limited.press(key).lines.slice(1, 6)).toEqual(free.press(key).lines.slice(1, 6));
  expect(limited.press('enter', 'n').text).toMatch(/step 4,000 +loss ≈90\b/);
});
