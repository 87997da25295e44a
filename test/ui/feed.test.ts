import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Engine } from '../../src/engine/engine.ts';
import { Feed } from '../../src/engine/feed.ts';
import { DashboardView } from '../../src/engine/views/dashboard.ts';
import { initialView, requestFor } from '../../src/ui/view/state.ts';
import { eventFile, START_SEC, scalars } from '../support/event-files.ts';
import { tempFolder } from '../support/folders.ts';
import { writtenAt } from '../support/verdicts.ts';

const LOG = 'events.out.tfevents.1.node';
const values = (step) => ({ loss: 1 / step });

test('a quiet job gets few snapshots, but a stall and new data each get one with the next answer', () => {
  vi.useFakeTimers({ toFake: ['Date', 'performance'], now: 1000 * (START_SEC + 99) });
  onTestFinished(() => void vi.useRealTimers());
  const logdir = writtenAt(tempFolder({ [LOG]: eventFile({ to: 100, values }) }), START_SEC + 99);
  const engine = Engine.open({ logs: { logdirs: [logdir] }, job: { totalSteps: 1000 } });
  const answers = [];
  const feed = new Feed(new DashboardView(engine), {
    snapshot: ({ verdict }) => answers.push(verdict.isQuiet ? 'quiet' : verdict.state),
    unchanged: () => answers.push('-'),
  });
  const after = (sec) => {
    feed.next();
    vi.advanceTimersByTime(1000 * sec);
    engine.readAll(Date.now() / 1000);
    feed.offer();
    return answers.splice(0).join();
  };
  engine.readAll(Date.now() / 1000);
  feed.show({ ...requestFor(initialView(100), 24), serial: 1 });

  const everyFiveSeconds = Array.from({ length: 8 }, () => after(5));
  expect(everyFiveSeconds.join(' ')).toBe('running,running - quiet - - quiet - -');
  const stateNow = () => engine.verdictOn(engine.chooseJob(Date.now() / 1000), Date.now() / 1000).state;
  let answer = after(5);
  while (stateNow() === 'running') answer = after(5);
  expect(answer).toBe('stalled');
  appendFileSync(join(logdir, LOG), scalars({ from: 101, to: 101, startSec: Date.now() / 1000, values }));
  expect(after(1)).toBe('running');
});
