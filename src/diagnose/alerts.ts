// Decides which findings are new, for the job on screen and for the others, and when the bell rings.
import type { OtherJob, Snapshot } from '../model/snapshot.ts';
import { type Alert, type Finding, type FindingCode, isAlive, type JobState } from '../model/verdict.ts';
import { atPosition } from '../wording/verdict.ts';

/** These are events, so one at another step is another finding. The others are conditions, whose step moves on. */
const EVENTS: readonly FindingCode[] = ['non_finite', 'loss_spike', 'stalled', 'crashed', 'ended'];

export interface AlertActions {
  ring(): void;
  onFinding(alert: Alert, snapshot: Snapshot): void;
}

type Judged = Partial<OtherJob> & Pick<OtherJob, 'verdict'>;

export class Alerts {
  private readonly known = new Set<string>();
  /** By the job's key. */
  private readonly states = new Map<string, JobState>();
  private wasWaiting = false;

  constructor(
    private readonly actions: AlertActions,
    private readonly includesEnds = false,
  ) {}

  /** Returns the alerts that are new. */
  onSnapshot(snapshot: Snapshot): Alert[] {
    const { verdict, job, loading, otherJobs = [] } = snapshot;
    if (!verdict || loading) return [];
    const shown = { key: job?.key, name: job?.name, verdict };
    const news = [
      ...this.raise(shown, true, snapshot),
      ...otherJobs.flatMap((other) => this.raise(other, false, snapshot)),
    ];
    this.wasWaiting = !job && isAlive(verdict.state);
    return news;
  }

  private raise({ key = '', name, verdict, isOldNews }: Judged, isOnScreen: boolean, snapshot: Snapshot): Alert[] {
    const { state, findings } = verdict;
    const before = this.states.get(key);
    this.states.set(key, state);
    // A job that had ended before anybody looked rings no bell.
    const wasAlive = before ? isAlive(before) : isOnScreen ? this.wasWaiting : !isOldNews;
    const hasJustEnded = wasAlive && !isAlive(state);
    const isNormalEnd = hasJustEnded && state !== 'failed' && !findings.some(({ code }) => code === 'ended');
    const news = [...findings, ...(isNormalEnd && this.includesEnds ? [endOf(verdict)] : [])].filter(
      ({ code, severity, rank, step }) => {
        const id = [key, code, severity, rank, EVENTS.includes(code) && step].join();
        return !this.known.has(id) && this.known.add(id);
      },
    );
    if (isOldNews) return [];
    const alerts = news.map((finding) => ({ ...finding, job: name, state, isOnScreen }));
    for (const alert of alerts) this.actions.onFinding(alert, snapshot);
    const isCritical = news.some(({ severity }) => severity === 'critical') && (isAlive(state) || !isOnScreen);
    if (isCritical || (hasJustEnded && isOnScreen)) this.actions.ring();
    return alerts;
  }
}

function endOf(verdict: Judged['verdict']): Finding {
  const at = atPosition(verdict);
  const evidence =
    verdict.state === 'finished'
      ? `the job finished${at}`
      : `the job fell silent${at}, and the logs do not say how it ended`;
  return { code: 'ended', severity: 'info', step: verdict.step, evidence, action: '' };
}
