// The two shortcuts in drawing, each against the plain way of doing it.
import xterm from '@xterm/headless';
import { renderToString } from 'ink';
import { createElement } from 'react';
import { expect, test } from 'vitest';
import { frameLines } from '../../src/ui/frame.ts';
import { FrameView } from '../../src/ui/ink/frame-view.tsx';
import { Painter } from '../../src/ui/ink/painter.ts';
import RowOutput from '../../src/ui/ink/row-output.ts';
import { eventFile } from '../support/event-files.ts';
import { copyOfCase, writeFiles } from '../support/folders.ts';
import { attach } from '../support/logs.ts';
import { Screen } from '../support/screens.ts';

const [WIDTH, HEIGHT] = [110, 14];
const KEYS = ['down', 'w', 'pageDown', 'tab', 'down', 'end', 'w', 'home', 'up', 'home'];

async function someFrames() {
  const logdir = copyOfCase('one-logger-iterations');
  const values = (step) => ({ '损失 loss': step % 7, loss: step === 9 ? Number.NaN : step });
  writeFiles(logdir, { 'events.out.tfevents.1': eventFile({ to: 30, values }) });
  const screen = new Screen(await attach(logdir), WIDTH, HEIGHT);
  return [screen.frame, ...KEYS.map((key) => screen.press(key).frame)];
}

const newTerminal = () => new xterm.Terminal({ cols: WIDTH, rows: HEIGHT, allowProposedApi: true });

/** Each cell's character and, unless it is blank, its style. */
async function cellsAfter(bytes, terminal = newTerminal()) {
  await new Promise((written) => terminal.write(bytes, written));
  const describe = (cell) =>
    cell.getChars().trim() ? `${cell.getChars()}${cell.getFgColor()}${+!!cell.isBold()}${+!!cell.isDim()}` : ' ';
  return Array.from({ length: HEIGHT }, (_, y) =>
    Array.from({ length: WIDTH }, (_, x) => describe(terminal.buffer.active.getLine(y).getCell(x))).join(''),
  );
}

const plainly = (text) => cellsAfter(text.replaceAll('\n', '\r\n'));

test('painting only the changes leaves the same screen as printing each frame', async () => {
  const [painter, terminal] = [new Painter(), newTerminal()];
  for (const frame of await someFrames()) {
    const text = frameLines(frame).join('\n');
    expect(await cellsAfter(painter.paint(text), terminal)).toEqual(await plainly(text));
  }
});

test('a ticking clock costs a few bytes, and an unchanged frame none', () => {
  const painter = new Painter();
  painter.paint('runs/a   data 41 s old\nstep 12');
  expect(painter.paint('runs/a   data 42 s old\nstep 12')).toBe('\x1b[1;16H2');
  expect(painter.paint('runs/a   data 42 s old\nstep 12')).toBe('');
});

test("joining rows gives the same screen as Ink's own output", async () => {
  for (const frame of (await someFrames()).slice(0, 4)) {
    const output = new RowOutput({ width: WIDTH, height: HEIGHT });
    let y = 0;
    for (const band of frame) {
      let x = 0;
      for (const { width, lines } of band) {
        output.write(x, y, lines.map(() => '.').join('\n'), { transformers: [(_, at) => lines[at]] });
        x += width;
      }
      y += band[0].lines.length;
    }
    const inks = renderToString(createElement(FrameView, { frame }), { columns: WIDTH });
    expect(await plainly(output.get().output)).toEqual(await plainly(inks));
  }
});
