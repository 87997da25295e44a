// Joins the lines of a record that has a line break within quotes.
import type { Place } from '../numbered-lines.ts';
import { closingQuote } from './cells.ts';

const MOST_LINES = 10_000;
const MOST_CHARS = 1024 * 1024;

interface RecordHandler {
  record(text: string, place: Place): void;
  /** Whether a line is a record by itself. If so, a quote still open above it was damage. */
  standsAlone(line: string): boolean;
  unclosed(place: Place): void;
}

/** Only a quote that starts a cell opens anything: the one in `27" screen` does not. */
function endsWithinQuotes(text: string): boolean {
  for (let at = text.indexOf('"'); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text[before] === ' ') before--;
    if (before >= 0 && !',;\t|'.includes(text[before]!)) continue;
    at = closingQuote(text, at);
    if (at < 0) return true;
  }
  return false;
}

export class Records {
  /** A record whose closing quote has not come yet. */
  open?: { text: string; lineCount: number; place: Place };

  constructor(private readonly handler: RecordHandler) {}

  line(text: string, place: Place): void {
    const { open, handler } = this;
    if (open && (open.lineCount >= MOST_LINES || open.text.length > MOST_CHARS || handler.standsAlone(text))) {
      handler.unclosed(open.place);
      this.open = undefined;
    } else if (open) {
      open.text += ` ${text}`;
      open.lineCount++;
      if (endsWithinQuotes(`"${text}`)) return;
      this.open = undefined;
      handler.record(open.text, open.place);
      return;
    }
    if (endsWithinQuotes(text) && !text.startsWith('#')) this.open = { text, lineCount: 1, place };
    else handler.record(text, place);
  }
}
