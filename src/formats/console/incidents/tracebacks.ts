// Gathers each process's Python tracebacks from the interleaved lines of many.
//
//   Traceback (most recent call last):
//     File "train.py", line 88, in <module>      <- a frame
//       main()
//   KeyError: 3                                  <- the exception
//   During handling of the above exception, another exception occurred:
//   Traceback (most recent call last):           <- the same incident goes on

import { signatureOf } from '../../../conventions/failures.ts';
import type { Frame, Incident } from '../../../model/incident.ts';
import { BoxedFrames, frameIn, MOST_FRAMES } from '../../framing/frames.ts';
import { marksUncaught } from './process-label.ts';

/** It may follow anything, such as a progress bar, and be drawn in a box or by IPython. */
const HEADER = /Traceback \(most recent call last\)(?::$| ─|$)/;
const CHAINED = /^\s*(?:During handling of the above exception|The above exception was the direct cause)/;
/** An exception whose message is another process's traceback. */
const WRAPPER =
  /^Original Traceback|^-- Process \d+ terminated with the following error|^[\w.]*RemoteTraceback|^ray\.exceptions\.RayTaskError|^ray::|^ *\+-\+-+ 1 -/;
/** What Python, or a logger, prints just before a traceback that the program outlives. */
const HARMLESS = /Exception ignored|^--- Logging error ---|^Exception in thread |^Error in atexit|^Process [\w:-]+:$/;
/** A warning about the traceback that follows, unless it only happens to be the last line before a death. */
const WARNINGS = [
  /^(?!.*NCCL WARN)(?=.*\bWARN(?:ING)?\b)(?=.*(?:[Ff]ail|[Ee]rror|[Ee]xception|[Cc]ould not|[Uu]nable|:$))/,
  /\b(?:[Rr]etrying|[Ww]ill retry)\b/,
];
/** Outermost frames whose errors are printed and then passed over: a finalizer's, a thread's, a queue's feeder's. */
const HARMLESS_FRAMES = /^(?:_run_finalizers|__del__|_feed|_serve|_bootstrap_inner|_exitfunc|emit)$/;
/** An uncaught exception's traceback reaches the top of the program. One that was caught begins at its `try`. */
const TOP_FRAMES = /^(?:<module>|_run_module_as_main|)$/;
/** These catch every exception, print it, and exit. */
const CAUGHT_TO_EXIT = /^Error executing job with overrides|An error has been caught in function/;
const USUAL_EXCEPTION = /^(?:\w+\.)*\w*(?:Error|Exception|Interrupt)(?:\(\w+\))?(?::|$)/;
const ANY_EXCEPTION = /^(?:[\w<>]+\.)*_?[A-Z][a-z]\w*(?::|$)|^(?:\w+\.)+[a-z]*(?:error|timeout): /;
/** A script that runs beside the training, and shares its log. */
const SIDE_SCRIPT = /(?:^|[\\/])(?![^\\/]*train)[^\\/]*(?:eval|infer|predict|plot|upload|convert|export)[^\\/]*$/;
/** An ExceptionGroup's lines have a margin: `    | KeyError: 3`. */
const GROUP_MARGIN = /^ +\| /;
const FATAL_ERROR = /^Fatal Python error: /;

/** After this many other lines within a traceback, its last line is taken to have been lost. */
const MOST_STRAY_LINES = 50;
const MOST_CHAINED = 8;
const MOST_DETAILS = 6;
const MOST_PROCESSES = 32_768;

interface Open {
  line: number;
  /** Outermost first, as printed. */
  frames: Frame[];
  isHarmless: boolean;
  followsWarning: boolean;
  hasHeader: boolean;
  isFatal: boolean;
  /** The incident that this traceback continues. */
  chain?: Incident;
  isNested: boolean;
  box?: BoxedFrames;
  followsFrame: boolean;
  strayLines: number;
}

interface ProcessState {
  lineBefore: string;
  /** The step at which `lineBefore` was printed. */
  step?: number;
  open?: Open;
  isInGroup?: boolean;
  /** The last exception, while the lines that follow may still belong to it. */
  closed?: { incident: Incident; isHarmless: boolean; linesSince: number };
  /** faulthandler's report, whose frames come after its first line and innermost first. */
  fatal?: Incident;
}

export class Tracebacks {
  private readonly processes = new Map<string, ProcessState>();

  /** `report` is called again with the same incident when its chain grows. */
  constructor(private readonly report: (incident: Incident, processLabel: string) => void) {}

  /** Returns whether the line belongs to a traceback. Lines of metrics are not shown to it, but move `step` on. */
  read(printed: string, label: string, lineNumber: () => number, step?: number): boolean {
    const state = this.stateOf(label);
    if (state.isInGroup || printed.startsWith('  + Exception Group')) state.isInGroup = /^ +[|+]/.test(printed);
    const text = state.isInGroup ? printed.replace(GROUP_MARGIN, '') : printed;
    const lineBefore = state.step === step ? state.lineBefore : '';
    state.lineBefore = text;
    state.step = step;
    if (HEADER.test(text)) this.begin(state, text, lineBefore, lineNumber());
    else if (state.open) return this.readInside(state, state.open, text, label);
    else if (FATAL_ERROR.test(text)) {
      state.fatal = { kind: 'message', text, frames: [], line: lineNumber() };
      this.report(state.fatal, label);
    } else if (state.fatal) return this.readFatalError(state, state.fatal, text);
    else if (text.includes('File "') && frameIn(text)) {
      // Ray prints a task's frames with no header, and some logs have lost theirs.
      this.begin(state, '', lineBefore, lineNumber());
      return this.readInside(state, state.open!, text, label);
    } else return this.readAfter(state, text);
    return true;
  }

  /** What a last line with no newline would report. It changes nothing, since the line may yet grow. */
  preview(text: string, label: string): { incident: Incident; replaces?: Incident } | undefined {
    const open = this.processes.get(label)?.open;
    if (!open || !endsTraceback(open, text)) return undefined;
    const incident = { ...open.chain, ...incidentOf(open, text, label) };
    return isHarmless(open, text) ? undefined : { incident, replaces: open.chain };
  }

  private begin(state: ProcessState, header: string, lineBefore: string, line: number): void {
    // Ranks without labels print into each other's tracebacks.
    if (state.open && state.open.strayLines === 0 && state.open.frames.length < 2) return;
    const isNested = WRAPPER.test(header) || WRAPPER.test(lineBefore);
    const before = isNested || CHAINED.test(lineBefore) ? state.closed : undefined;
    const lead = header.slice(0, Math.max(0, header.indexOf('Traceback')));
    state.fatal = undefined;
    state.open = {
      line,
      frames: [],
      isHarmless:
        before?.isHarmless ??
        [lineBefore, lead].some((each) => HARMLESS.test(each) || (isWarning(each) && /:\s*$/.test(each))),
      followsWarning: !before && [lineBefore, lead].some(isWarning),
      hasHeader: header !== '',
      isFatal: CAUGHT_TO_EXIT.test(lineBefore) || header.includes('╭'),
      chain: before?.incident,
      isNested,
      box: header.includes('─') ? new BoxedFrames() : undefined,
      followsFrame: false,
      strayLines: 0,
    };
  }

  private readInside(state: ProcessState, open: Open, text: string, label: string): boolean {
    const { followsFrame } = open;
    const isBoxed = open.box !== undefined && /^\s*[│╰]/.test(text);
    const frame = isBoxed ? open.box!.read(text) : frameIn(text);
    // The middle of a deep recursion says nothing.
    if (frame && open.frames.push(frame) > MOST_FRAMES) open.frames.splice(MOST_FRAMES / 2, 1);
    open.followsFrame = frame !== undefined || isBoxed || text[0] === ' ' || text.startsWith('--');
    if (open.followsFrame) return true;
    if (endsTraceback({ ...open, followsFrame }, text)) {
      const incident = Object.assign(open.chain ?? {}, incidentOf(open, text, label));
      state.open = undefined;
      state.closed = { incident, isHarmless: isHarmless(open, text), linesSince: 0 };
      if (!state.closed.isHarmless) this.report(incident, label);
      return true;
    }
    if (++open.strayLines === MOST_STRAY_LINES) state.open = undefined;
    return false;
  }

  /** The message of an exception can go on for some lines. They are left to the other readers too. */
  private readAfter(state: ProcessState, text: string): boolean {
    const { closed } = state;
    if (!closed) return false;
    if (CHAINED.test(text)) return true;
    const { incident } = closed;
    // Hydra exits after this hint.
    if (text.includes('HYDRA_FULL_ERROR=1')) incident.mayBeCaught = false;
    if (++closed.linesSince <= MOST_DETAILS) incident.details = [...(incident.details ?? []), text];
    else if (closed.linesSince > MOST_STRAY_LINES) state.closed = undefined;
    return false;
  }

  /** Only the current thread's frames are kept. */
  private readFatalError(state: ProcessState, fatal: Incident, text: string): boolean {
    const frame = frameIn(text);
    if (text.startsWith('Current thread ') || text.startsWith('Stack (')) fatal.details = [];
    else if (frame && fatal.details?.length === 0 && fatal.frames!.length < MOST_FRAMES) fatal.frames!.push(frame);
    else if (text.startsWith('Thread 0x') && fatal.details) fatal.details = ['(other threads left out)'];
    else if (!frame && !/^(?:Thread 0x|\s|Extension modules)/.test(text)) state.fatal = undefined;
    return state.fatal !== undefined;
  }

  private stateOf(label: string): ProcessState {
    let state = this.processes.get(label);
    if (!state) {
      state = { lineBefore: '' };
      // The first to fail matter most, so it is the newcomers that are not followed.
      if (this.processes.size < MOST_PROCESSES) this.processes.set(label, state);
    }
    return state;
  }
}

const isWarning = (text: string): boolean => WARNINGS.some((pattern) => pattern.test(text));

const reachesTop = (frames: Frame[]): boolean => TOP_FRAMES.test(frames[0]?.function ?? '');

const endsTraceback = ({ followsFrame, frames, hasHeader }: Open, text: string): boolean =>
  USUAL_EXCEPTION.test(text) || (hasHeader && followsFrame && frames.length > 0 && ANY_EXCEPTION.test(text));

/**
 * Whether the program goes on after this traceback. A full disk in a loader's queue is not harmless: the loader hangs.
 */
function isHarmless({ isHarmless, followsWarning, chain, frames }: Open, text: string): boolean {
  // A traceback with only module-level frames is most often from an optional import.
  const isInProgram = reachesTop(frames) && frames.some((frame) => !reachesTop([frame]) && !frame.file.startsWith('<'));
  if (followsWarning && !isInProgram) return true;
  return (
    isHarmless || (!chain && HARMLESS_FRAMES.test(frames[0]?.function ?? '') && signatureOf(text).cause !== 'disk_full')
  );
}

function incidentOf(
  { chain, frames, line, isFatal, isNested, followsWarning }: Open,
  text: string,
  label: string,
): Incident {
  const endsJob = reachesTop(frames) && !followsWarning && !SIDE_SCRIPT.test(frames[0]?.file ?? '');
  const isUncaught = isFatal || endsJob || marksUncaught(label);
  const own: Incident = {
    kind: 'exception',
    text: text.replace(/:$/, ''),
    frames: frames.toReversed(),
    details: undefined,
    line: chain?.line ?? line,
    mayBeCaught: !isUncaught && chain?.mayBeCaught !== false,
  };
  if (!chain) return own;
  if (isNested) {
    const details = [chain.text, ...(chain.details ?? [])].slice(0, MOST_DETAILS / 2);
    return { ...own, frames: [...own.frames!, ...(chain.frames ?? [])].slice(0, MOST_FRAMES), details };
  }
  return {
    ...own,
    earlier: [...(chain.earlier ?? []).slice(0, MOST_CHAINED), { text: chain.text, frames: chain.frames ?? [] }],
  };
}
