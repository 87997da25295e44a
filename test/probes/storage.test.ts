import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { StorageProbe } from '../../src/probes/storage.ts';
import { tempFolder } from '../support/folders.ts';

test('checkpoints are found as folders and as files, newest first, and a data set is not one', () => {
  const folder = tempFolder({
    'checkpoint-500/model.safetensors': '12345',
    'checkpoint-500/shards/0.distcp': '678',
    'checkpoints/epoch=1-step=1000.ckpt': '1234',
    'data/sample.pt': 'x',
  });
  utimesSync(join(folder, 'checkpoint-500'), 100, 100);
  utimesSync(join(folder, 'checkpoints/epoch=1-step=1000.ckpt'), 200, 200);
  const storage = new StorageProbe().look([join(folder, 'missing'), folder]);
  expect(storage.checkpoints).toEqual([
    { name: 'epoch=1-step=1000.ckpt', savedSec: 200, sizeBytes: 4, step: 1000 },
    { name: 'checkpoint-500', savedSec: 100, sizeBytes: 8, step: 500 },
  ]);
  expect(storage.folder).toBe(join(folder, 'checkpoints'));
  expect(storage.freeBytes).toBeGreaterThan(0);
});
