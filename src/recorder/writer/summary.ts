// Builds the summary that replaces a full file's lines. It keeps every span's count and total, and the open spans.
import { TRACE_EVENT } from '../../model/trace-events.ts';
import { NEWLINE, TRACE_START } from '../trace-lines.ts';
import { SpanTotals } from './span-totals.ts';
import { ThinnedScalars } from './thinned-scalars.ts';

/** At most this many settings events are kept, and as many phases. */
const MOST_KEPT = 1000;

interface TraceEvent {
  ph: string;
  name: string;
  ts: number;
  pid: number;
  tid: number;
  args?: Record<string, unknown>;
}

export class Summary {
  private readonly spans = new SpanTotals();
  private readonly scalars = new ThinnedScalars();
  private readonly settings = new Map<string, string>();
  private readonly phases = new Map<string, string>();
  private header = '';
  private ending = '';
  private pid = 0;

  add(lines: Buffer): void {
    for (let at = 0; at < lines.length; ) {
      const end = lines.indexOf(NEWLINE, at) + 1;
      // Decoded one by one, since a slice of a string keeps all of it in memory.
      const line = lines.toString('utf8', at, end);
      this.addEvent(JSON.parse(line.slice(0, -',\n'.length)), line);
      at = end;
    }
  }

  text(): string {
    const metadata = [this.header, ...this.settings.values(), ...this.phases.values()];
    const spans = this.spans.foldedLines(this.pid);
    return [TRACE_START, ...metadata, ...spans, ...this.scalars.lines(), ...this.spans.openLines(), this.ending].join(
      '',
    );
  }

  private addEvent({ ph, name, ts, pid, tid, args = {} }: TraceEvent, line: string): void {
    if (ph === 'B') this.spans.begin(tid, name, ts, args.under as string[] | undefined, line);
    else if (ph === 'E') this.spans.end(tid, ts, args);
    else if (ph === 'C') this.scalars.add(args, line);
    else if (name === TRACE_EVENT.settings) keepLatest(this.settings, Object.keys(args), line);
    else if (name === TRACE_EVENT.phase) keepLatest(this.phases, [args.tag, args.index], line);
    else if (name === TRACE_EVENT.end) this.ending = line;
    else if (name === TRACE_EVENT.header) [this.header, this.pid] = [line, pid];
  }
}

/** A later line about the same thing replaces the earlier, and when there are too many the oldest is dropped. */
function keepLatest(lines: Map<string, string>, identity: unknown[], line: string): void {
  const key = JSON.stringify(identity);
  lines.delete(key);
  lines.set(key, line);
  if (lines.size > MOST_KEPT) lines.delete(lines.keys().next().value!);
}
