import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Recorder } from '../../src/recorder/recorder.ts';
import { closedPaths, parseTrace, temporaryFolder } from './trace-reading.ts';

const QUEUE_LIMIT_BYTES = 1000;

function recordOnDisk(freeBytes: number) {
  const disk = { freeBytes, text: '', writeCalls: 0, timeUs: 0 };
  const output = {
    write(bytes: Uint8Array) {
      disk.writeCalls++;
      if (disk.freeBytes === 0) throw new Error('ENOSPC: no space left on device');
      const taken = bytes.subarray(0, Math.min(bytes.length, disk.freeBytes));
      disk.freeBytes -= taken.length;
      disk.text += Buffer.from(taken).toString();
      return taken.length;
    },
    close() {},
  };
  const warn = vi.fn();
  const recorder = new Recorder('runs/a', {
    output,
    warn,
    queueLimitBytes: QUEUE_LIMIT_BYTES,
    nowUs: () => disk.timeUs,
  });
  const freeSpace = () => {
    disk.freeBytes = Infinity;
    disk.timeUs += 1e6;
  };
  return { disk, recorder, warn, freeSpace };
}

const EVENTS_PER_STEP = 5;

function recordSteps(recorder: Recorder, count: number) {
  for (let step = 1; step <= count; step++) {
    recorder.span('step', () => recorder.span('forward', () => recorder.scalars(step, { loss: 1 })));
  }
}

test('a folder that cannot be created gives one warning on stderr, and the job goes on', () => {
  const stderr = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => stderr.mockRestore());
  const file = join(temporaryFolder(), 'file');
  writeFileSync(file, '');

  const recorder = new Recorder(join(file, 'logs'));
  expect(recorder.span('step', () => 7)).toBe(7);
  recorder.end();
  expect(stderr).toHaveBeenCalledExactlyOnceWith(expect.stringContaining(join(file, 'logs')));
  expect(recorder.droppedEvents).toBe(4);
});

test('a short outage loses nothing, even when it cuts a line in two', () => {
  const { disk, recorder, warn, freeSpace } = recordOnDisk(20);
  recordSteps(recorder, 1);
  expect(disk.text).toHaveLength(20);
  freeSpace();
  recordSteps(recorder, 1);
  expect(closedPaths(parseTrace(disk.text))).toEqual(['step/forward', 'step', 'step/forward', 'step']);
  expect(recorder.droppedEvents).toBe(0);
  expect(warn).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('ENOSPC'));
});

test('a long outage holds a bounded queue, counts each drop and keeps spans balanced', () => {
  const { disk, recorder, warn, freeSpace } = recordOnDisk(0);
  recorder.span('loop', () => recordSteps(recorder, 500));
  expect(disk.writeCalls).toBe(1);
  freeSpace();
  recorder.end();

  const events = parseTrace(disk.text);
  const otherEventCount = ['header', 'loop B', 'loop E', 'end'].length;
  expect(disk.text.length).toBeLessThan(2 * QUEUE_LIMIT_BYTES);
  expect(new Set(closedPaths(events))).toEqual(new Set(['loop', 'loop/step', 'loop/step/forward']));
  expect(events.length + recorder.droppedEvents).toBe(500 * EVENTS_PER_STEP + otherEventCount);
  expect(events.at(-1)!.args).toEqual({ exit_code: 0, dropped_events: recorder.droppedEvents });
  expect(warn).toHaveBeenCalledOnce();
});

test('the children of a dropped span are dropped too, even after space returns', () => {
  const { disk, recorder, freeSpace } = recordOnDisk(0);
  recordSteps(recorder, 50);
  recorder.span('dropped', () => {
    freeSpace();
    recorder.span('orphan', () => 0);
  });
  recorder.span('kept', () => 0);
  expect(new Set(closedPaths(parseTrace(disk.text)))).toEqual(new Set(['step', 'step/forward', 'kept']));
});
