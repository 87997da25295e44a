// Seeded draws (mulberry32).

export class Random {
  constructor(seed) {
    this.state = Math.imul(seed ^ (seed >>> 15), 0x9e3779b1);
  }

  next() {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 15), 1 | this.state);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }

  chance = (share) => this.next() < share;
  between = (low, high) => low + (high - low) * this.next();
  /** Each order of magnitude is as likely as the next. */
  scale = (low, high) => low * (high / low) ** this.next();
  whole = (low, high) => Math.floor(this.between(low, high + 1));
  pick = (choices) => choices[this.whole(0, choices.length - 1)];

  normal() {
    return Math.sqrt(-2 * Math.log(1 - this.next())) * Math.cos(2 * Math.PI * this.next());
  }

  /** Log-normal, with a mean of 1. */
  factor(sigma) {
    return Math.exp(sigma * this.normal() - sigma ** 2 / 2);
  }

  /** Student's t with three degrees of freedom. */
  heavy() {
    return this.normal() / Math.sqrt((this.normal() ** 2 + this.normal() ** 2 + this.normal() ** 2) / 3);
  }
}
