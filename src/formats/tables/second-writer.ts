// Two nodes may append the same rows to one file. The slower one's rows must not look like a resume.

const REMEMBERED_STEPS = 8;

export class SecondWriter {
  private readonly recent: { step: number; sec: number }[] = [];

  /**
   * Whether a row goes back to a step that was just logged. A resumed job needs a whole interval to log again, so its
   * clock is well past the newest row's, or has started over.
   */
  isLateCopy(step: number, sec: number): boolean {
    const { recent } = this;
    const newest = recent.at(-1);
    if (newest && step < newest.step) {
      const first = recent.find((row) => row.step === step);
      const slackSec = (newest.sec - (recent.at(-2) ?? newest).sec) / 2;
      if (first && slackSec > 0 && sec >= first.sec - slackSec && sec <= newest.sec + slackSec) return true;
      recent.length = 0;
    }
    if (step !== newest?.step) recent.push({ step, sec });
    if (recent.length > REMEMBERED_STEPS) recent.shift();
    return false;
  }
}
