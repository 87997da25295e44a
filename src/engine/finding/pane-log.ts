// A tmux pane as a console log. Each capture is lined up with the one before, and only what is new is decoded.
import type { Decoder, SequentialFormat } from '../../model/format.ts';
import type { FileTarget, LogFile, LogStore } from '../../model/log-store.ts';
import type { TmuxPane } from '../../model/running-job.ts';
import { capturePane, lastPrintedSec } from '../../probes/jobs/tmux.ts';
import { END_BYTES } from '../../tail/last-lines.ts';

const INTERVAL_SEC = 0.9;
/** Longer than the step in which a terminal's time moves. */
const QUIET_SEC = 10;
const RECENT_LINES = 200;
const CONTEXT_LINES = 3;

/**
 * The lines of `now` that follow those of `before`, or nothing if the two do not overlap. The last lines of `before`
 * may have been drawn over since, as nested progress bars are.
 */
export function linesAfter(before: readonly string[], now: readonly string[]): string[] | undefined {
  for (let end = before.length; end > 0; end--) {
    const context = before.slice(Math.max(0, end - CONTEXT_LINES), end);
    if (context.every((line) => line === '')) continue;
    const at = now.findLastIndex((_, start) => context.every((line, offset) => now[start + offset] === line));
    if (at >= 0) return now.slice(at + context.length);
  }
  return undefined;
}

/** What stands above the job's own command was printed by something else. */
export function linesOfJob(history: readonly string[], scripts: readonly string[]): string[] {
  const namesScript = (line: string): boolean =>
    line.split(/[\s/;]/).some((word) => scripts.includes(word)) &&
    /(?:python[\d.]*|run|launch|deepspeed|sh) .*\.(?:py|sh)\b|\.\/\S+\.(?:py|sh)\b/.test(line);
  return history.slice(history.findLastIndex(namesScript) + 1);
}

export class PaneLog {
  /** The last of the text. */
  end: Buffer = Buffer.alloc(0);
  private readonly reading: FileTarget;
  private readonly decoder: Decoder;
  private seen?: string[];
  private openLine = '';
  private unread: Buffer = Buffer.alloc(0);
  private offset = 0;
  private polledSec = -Infinity;
  private capturedSec = -Infinity;

  constructor(
    readonly pane: TmuxPane,
    file: LogFile,
    format: SequentialFormat,
    store: LogStore,
  ) {
    this.reading = store.begin(file, format);
    this.decoder = format.open(this.reading.sink, file.path);
  }

  poll(nowSec: number, isLast = false): void {
    if (!isLast && Math.abs(nowSec - this.polledSec) < INTERVAL_SEC) return;
    this.polledSec = nowSec;
    const printedSec = lastPrintedSec(this.pane);
    if (printedSec === undefined || this.capturedSec > printedSec + QUIET_SEC) return;
    const { seen } = this;
    let text = capturePane(this.pane, seen ? RECENT_LINES : 'all');
    if (!text) return;
    let lines = seen ? linesAfter(seen, text.lines) : linesOfJob(text.lines, this.pane.typed);
    if (!lines) {
      text = capturePane(this.pane, 'all') ?? text;
      lines = linesAfter(seen ?? [], text.lines) ?? text.lines;
    }
    this.capturedSec = nowSec;
    this.seen = text.lines.slice(-RECENT_LINES);
    const added = this.asPrinted(lines, text.openLine);
    // The history was not printed just now.
    const modifiedSec = seen || nowSec - printedSec < QUIET_SEC ? nowSec : printedSec;
    if (added !== '') this.decode(Buffer.from(added), { modifiedSec, nowSec, isLive: seen !== undefined });
  }

  /** A line that was open is continued if it has only grown, and otherwise drawn again after a carriage return. */
  private asPrinted(lines: string[], openLine: string): string {
    const before = this.openLine;
    const text = [...lines, openLine].join('\n');
    // A bar's cursor is in the first column for a moment while it is drawn.
    this.openLine = text === '' ? before : openLine;
    return text === '' ? '' : text.startsWith(before) ? text.slice(before.length) : `\r${text}`;
  }

  private decode(added: Buffer, times: { modifiedSec: number; nowSec: number; isLive: boolean }): void {
    this.end = Buffer.concat([this.end, added]).subarray(-END_BYTES);
    const bytes = Buffer.concat([this.unread, added]);
    const next = this.decoder.push(bytes, this.offset, true);
    // A pane always ends in an open line, such as the shell's prompt, so that is not worth a note.
    this.reading.forgetLeftover();
    this.unread = bytes.subarray(next - this.offset);
    this.offset = next;
    this.reading.publish({ ...times, sizeBytes: next, blockBytes: 0 });
  }
}
