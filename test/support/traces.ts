// Writes traces in the recorders' format, on a clock that the test moves.

export class Trace {
  lines = ['['];

  constructor(startSec, header = {}, pid = 1) {
    this.pid = pid;
    this.nowSec = startSec;
    this.event({ ph: 'M', name: 'trainwatch', args: { version: 1, ...header } });
  }

  event(fields) {
    this.lines.push(`${JSON.stringify({ ts: Math.round(this.nowSec * 1e6), pid: this.pid, tid: 1, ...fields })},`);
    return this;
  }

  begin(name, args = undefined) {
    return this.event({ ph: 'B', name, args });
  }

  end() {
    return this.event({ ph: 'E' });
  }

  wait(sec) {
    this.nowSec += sec;
    return this;
  }

  span(name, sec) {
    return this.begin(name).wait(sec).end();
  }

  /** One training step made of `parts`, a map of span name to seconds. */
  step(step, parts, scalars = undefined) {
    this.begin('training_single_iteration', { step });
    for (const [name, sec] of Object.entries(parts)) this.span(name, sec);
    this.end();
    return scalars ? this.event({ ph: 'C', name: 'scalars', step, args: scalars }) : this;
  }

  toString() {
    return `${this.lines.join('\n')}\n`;
  }
}
