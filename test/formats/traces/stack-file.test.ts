import { expect, test } from 'vitest';
import { readWhole } from '../../support/format-properties.ts';
import { messagesIn } from './reading.ts';

test('a stack file past the limit is reported as too large', async () => {
  const watched = await readWhole('rank0.1.n1.55.stacks.txt', Buffer.alloc(40 * 1024 * 1024, 'Resumed\n'));
  expect(messagesIn(watched)).toEqual(['larger than 16 MiB, so it is skipped']);
});
