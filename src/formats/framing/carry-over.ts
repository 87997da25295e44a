// Feeds a decoder inflated or converted bytes. They cannot be read from the file again, so it keeps the unread rest.
import type { Decoder } from '../../model/format.ts';

export class CarryOver {
  private pieces: Uint8Array[] = [];
  private length = 0;
  private offset = 0;
  private unreadBytes = 0;

  constructor(private readonly decoder: Decoder) {}

  write(bytes: Uint8Array, atEnd: boolean): void {
    this.pieces.push(bytes);
    this.length += bytes.length;
    // A long record is offered again only when it has doubled, which keeps the time linear.
    if (atEnd || this.length >= 2 * this.unreadBytes) this.push(atEnd);
  }

  /** Takes a last line without a newline as whole. If that returns true, nothing more may be written. */
  endLine(): boolean {
    if (!this.decoder.endLine) return false;
    return this.decoder.endLine(this.push(false), this.offset);
  }

  /** Returns what the decoder left unread. */
  private push(atEnd: boolean): Buffer {
    const joined = Buffer.concat(this.pieces);
    const next = this.decoder.push(joined, this.offset, atEnd);
    const unread = Buffer.from(joined.subarray(next - this.offset));
    this.pieces = [unread];
    this.length = this.unreadBytes = unread.length;
    this.offset = next;
    return unread;
  }
}
