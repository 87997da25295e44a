// Reports what a console log says went wrong: tracebacks, launchers' summaries, and the lines of schedulers and libraries.
// A false alarm costs more than a miss, so a line counts only by its exact wording.

import { SIGNATURES, type Signature } from '../../../conventions/failures.ts';
import type { Incident } from '../../../model/incident.ts';
import { findDate } from '../../framing/dates.ts';
import { asFinite } from '../../framing/json.ts';
import type { Line } from '../line.ts';
import type { Progress } from '../progress.ts';
import { LAUNCHER_PREFILTER, Launchers } from './launchers.ts';
import { processOf } from './process-label.ts';
import { Tracebacks } from './tracebacks.ts';

const SEARCHED_CHARS = 1000;
const MOST_LINES_WHILE_SAVING = 5;
const STANDING_ALONE = (SIGNATURES as readonly Signature[]).filter(({ alone }) => alone !== undefined);
/** Matches every line that is an incident without a traceback. */
export const MESSAGE_PREFILTER =
  /CANCELLED|FAILED \(|UNCORRECTABLE|Detected Key|PBS: |TERM_|oom[-_]kill|Kill|srun: error|memory|[Ww]atchdog|Heartbeat|enqueued|what\(\)|Segmentation|[Bb]us error|Illegal ins|Floating point|Aborted|Terminated|Hangup|uncorrectable|NV[Ll]ink|nvlink|Xid|GPU |NET\/IB|Assertion/;
/** What is printed while a job dies, and so is no sign that it lives. */
const AFTERMATH =
  /^\s|^[-=*[(\W]*$|wandb:|NCCL|frame #|Traceback|[Ww]arn|WARN|[Ee]rror|ERROR|[Ee]xception|[Ss]ignal|[Kk]illing|terminate|elastic|launch\.py|FAILED|^\[\d+\]:|^(?:slurmstepd|srun)|CUDA|HYDRA|^\[?[EWF]\d{3,4} |ray|\.so\b|\bjax\b/i;
/** What a shell, a launcher or a library prints as a program starts. */
const START =
  /^nohup: (?:ignoring input|redirecting)|[\]:] ?Setting OMP_NUM_THREADS environment|\[runner\.py:\d+:main\] cmd = |^wandb: (?:Tracking run|Currently logged in)|^Namespace\(/;
/** These are printed as a program starts too, but also by a slower rank after another has died. */
const LIKELY_START =
  /[Ss]eed set to \d|^GPU available: |^Loading checkpoint shards|Setting ds_accelerator|were not passed to `accelerate launch`/;
const RESTART = /attempts left; will restart worker group/;
/** `run.sh: line 5: 19817 Terminated  nvidia-smi -l 5`: a shell reports the end of any of its children. */
const OF_OTHER_CHILD = /: line \d+: +\d+ (?!.*(?:python|torchrun|deepspeed|accelerate|[sm]\w*run|train|\$))/;
const SRUN_TASK = /^srun: error: (\S+): task (\d+): /;
const SAVING = /\b(?:sav(?:e|ing)|writing)\b.*\b(?:checkpoint|model|ckpt|weights|state)/i;
const SAVED = /\b(?:saved|finished|done|success\w*|complete\w*)\b/i;
/** `Early stopping at epoch 7`, `Training complete` or `Done.`, but not `EarlyStopping counter: 3 out of 10`. */
const CLOSING =
  /early.?stop(?!\w* (?:counter|patience))|stop\w* (?:early|training)|trainer to stop|training (?:is |has )?(?:complete|finished|done|stopped|ended)|(?:finished|done|end of) training|(?:^|[:\]-] )(?:all )?(?:done|finished|exiting)\W*$/i;

export class IncidentReader {
  private readonly tracebacks = new Tracebacks((incident, label) => this.report(incident, label));
  private readonly launchers = new Launchers();
  private lastBarCount?: number;
  /** The step at which the job said that it was saving, until it says that it has. */
  private saving?: { step?: number; linesSince: number };

  constructor(
    private readonly progress: Progress,
    private readonly lineNumberAt: (offset: number) => number,
  ) {}

  /** For a line that gave no metrics. */
  read({ text: whole, processLabel: label, bar }: Line, offset: number): void {
    if (bar) {
      if (bar.count > (this.lastBarCount ?? Infinity)) this.progress.noteActivity();
      this.lastBarCount = bar.count;
      if (this.progress.hasFailed && LIKELY_START.test(whole)) this.progress.incidents.markAllMayBeCaught();
      return;
    }
    // A traceback's header can end a very long line.
    const isLong = whole.length > SEARCHED_CHARS;
    const text = (
      isLong && whole.endsWith('last):') ? whole.slice(-SEARCHED_CHARS) : whole.slice(0, SEARCHED_CHARS)
    ).trimEnd();
    if (text === '') return;
    const lineNumber = (): number => this.lineNumberAt(offset);
    const incident = LAUNCHER_PREFILTER.test(text) ? this.launchers.read(text) : undefined;
    if (!incident && this.tracebacks.read(text, label, lineNumber, this.progress.step)) return;
    const found = incident ?? (MESSAGE_PREFILTER.test(text) ? messageIn(text) : undefined);
    if (found) this.report({ ...found, line: lineNumber() }, label, text);
    else this.readOrdinary(text);
  }

  /** The incidents so far, with the exception that a last line without a newline gives. */
  allWith(unfinished: Line | undefined): Incident[] | undefined {
    const { all, hasFailed } = this.progress.incidents;
    const text = unfinished?.text.slice(0, SEARCHED_CHARS).trimEnd() ?? '';
    const last = unfinished && this.tracebacks.preview(text, unfinished.processLabel);
    if (!last) return hasFailed ? all : undefined;
    this.addOrigin(last.incident, unfinished.processLabel, '');
    return [...all.filter((each) => each !== last.replaces), last.incident];
  }

  private report(incident: Incident, label: string, line = ''): void {
    this.addOrigin(incident, label, line);
    this.progress.incidents.add(incident, label);
  }

  /** Adds the rank, host and step to an incident. */
  private addOrigin(incident: Incident, label: string, line: string): void {
    const { step } = this.progress;
    // A launcher's own label is not that of the process which it speaks of.
    const isOwn = incident.kind !== 'exit' || incident.pid === undefined;
    const { rank, localRank, host } = processOf(label, `${line} ${incident.details?.join(' ') ?? ''} ${incident.text}`);
    if (isOwn) Object.assign(incident, { rank: incident.rank ?? rank, localRank: incident.localRank ?? localRank });
    incident.host ??= host;
    incident.step ??= step;
    incident.isWhileSaving = this.saving !== undefined && this.saving.step === step;
  }

  private readOrdinary(text: string): void {
    const { incidents, step } = this.progress;
    if (step !== undefined && CLOSING.test(text)) this.progress.hasClosingWords = true;
    if (incidents.hasFailed) {
      if (LIKELY_START.test(text)) incidents.markAllMayBeCaught();
      if (RESTART.test(text)) incidents.clear(true);
      else if (START.test(text)) incidents.noteStart();
      else if (!AFTERMATH.test(text)) incidents.noteOrdinaryLine();
    } else if (SAVING.test(text) && !SAVED.test(text)) this.saving = { step, linesSince: 0 };
    else if (this.saving && (SAVED.test(text) || ++this.saving.linesSince > MOST_LINES_WHILE_SAVING))
      this.saving = undefined;
  }
}

function messageIn(text: string): Incident | undefined {
  for (const { pattern, alone, cause } of STANDING_ALONE) {
    if (!pattern.test(text)) continue;
    const [, host, task] = SRUN_TASK.exec(text) ?? [];
    return {
      kind: alone!,
      text,
      wallSec: asFinite(findDate(text)),
      ...(task !== undefined && { host, task: Number(task) }),
      // A job that tries a smaller batch prints the error without its traceback.
      ...((cause === 'gpu_out_of_memory' || OF_OTHER_CHILD.test(text)) && { mayBeCaught: true }),
    };
  }
  return undefined;
}
