// The ways in which a Python traceback names a frame.
import type { Frame } from '../../model/incident.ts';

/** Of one stack. It is also faulthandler's own limit for a thread. */
export const MOST_FRAMES = 100;

const FRAMES = [
  // Python:       File "train.py", line 88, in main
  // faulthandler: File "train.py", line 88 in main
  /^[\s|>]*File "([^"]{1,500})", line (\d{1,9})(?:,? in (\S{1,200}))?/,
  // IPython: File ~/train.py:88, in main()
  /^File (\S{1,500}):(\d{1,9}), in ([\w.<>]{1,200})/,
  // rich, without its box: /home/me/train.py:88 in main
  /^(\S{1,500}):(\d{1,9}) ?in ?(\S{1,200})$/,
];

export function frameIn(text: string): Frame | undefined {
  for (const pattern of FRAMES) {
    const [, file, line, name = ''] = pattern.exec(text) ?? [];
    if (file !== undefined) return { file, line: Number(line), function: name };
  }
  return undefined;
}

/** Reads the inside of rich's box, where a long path is wrapped and the code is numbered: `│ ❱  88 │   main()  │`. */
export class BoxedFrames {
  private wrapped = '';

  read(text: string): Frame | undefined {
    const inside = text.replace(/^\s*[│╰╭]|│\s*$/g, '').trim();
    const isPath = this.wrapped === '' ? /^(?:[/<~.]|[A-Z]:\\|\S+\.py:\d)/.test(inside) : inside !== '';
    const joined = isPath && this.wrapped.length < 500 ? this.wrapped + inside : '';
    const frame = frameIn(joined);
    this.wrapped = frame ? '' : joined;
    return frame;
  }
}
