// Drops repeated steps. Several ranks can print one step, and some print it late; neither must look like a resume.

const MOST_PROCESSES = 4096;
/** No job starts again this quickly, and no two ranks print one step this far apart. */
const RESTART_SEC = 30;
/** Without times, a rank is taken to be at most this many logged steps behind. */
const MOST_LATE_STEPS = 3;

export interface Stamp {
  step: number;
  wallSec: number;
  processLabel: string;
}

/** Decides for one series whether a point is written: its step is new, or the job has restarted. */
export class StepGate {
  private newest?: Stamp;
  /** The newest steps, oldest first. Empty until a step has come twice, which shows that ranks share one label. */
  private recentSteps: number[] = [];
  private readonly stepByProcess = new Map<string, number>();

  admits(stamp: Stamp, allowsRepeats: boolean): boolean {
    const { newest, stepByProcess } = this;
    const isRestart = newest !== undefined && stamp.step < newest.step && this.isRestart(stamp, newest);
    if (isRestart || stepByProcess.size >= MOST_PROCESSES) stepByProcess.clear();
    stepByProcess.set(stamp.processLabel, stamp.step);
    const isRepeat = stamp.step === newest?.step && stamp.processLabel === newest.processLabel;
    if (isRestart) this.recentSteps = [];
    else if (isRepeat ? this.recentSteps.length === 0 : this.recentSteps.length > 0 && stamp.step > newest!.step)
      this.recentSteps = [...this.recentSteps.slice(1 - MOST_LATE_STEPS), stamp.step];
    if (newest && stamp.step <= newest.step && !isRestart && !(isRepeat && allowsRepeats)) return false;
    this.newest = stamp;
    return true;
  }

  private isRestart({ step, wallSec, processLabel }: Stamp, newest: Stamp): boolean {
    const ownStep = this.stepByProcess.get(processLabel);
    if (ownStep === undefined) return wallSec > newest.wallSec + RESTART_SEC;
    // Ranks without a prefix share one label. A slow rank's line is then known by its old time, or by its recent step.
    const isLate = Number.isNaN(wallSec) ? this.recentSteps.includes(step) : wallSec <= newest.wallSec;
    return step < ownStep && !isLate;
  }
}
