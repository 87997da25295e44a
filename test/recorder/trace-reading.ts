import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface TraceEvent {
  ph: string;
  name?: string;
  ts?: number;
  pid: number;
  tid?: number;
  step?: number;
  args?: Record<string, unknown>;
}

export function parseTrace(text: string): TraceEvent[] {
  if (!/^\[\n(\{.*\},\n)+$/.test(text)) throw new Error(`not a bracket and one event per line: ${text}`);
  return JSON.parse(`${text.slice(0, -2)}]`);
}

export function traceTexts(folder: string): string[] {
  const names = readdirSync(folder).filter((name) => name.endsWith('.trace.json'));
  return names.map((name) => readFileSync(join(folder, name), 'utf8'));
}

export function readTrace(folder: string): TraceEvent[] {
  return traceTexts(folder).flatMap(parseTrace);
}

/** The path of each span, in the order they end, but for those taken back. Throws unless every `B` has its `E`. */
export function closedPaths(events: TraceEvent[]): string[] {
  const stacks: string[][] = [];
  const paths: string[] = [];
  for (const { ph, name, tid = 0, args } of events) {
    const stack = stacks[tid] ?? [];
    stacks[tid] = stack;
    if (ph === 'B') stack.push([...((args?.under as string[]) ?? []), name].join('/'));
    if (ph !== 'E') continue;
    if (!args?.discard) paths.push(stack.join('/'));
    if (stack.pop() === undefined) throw new Error('an E without its B');
  }
  if (stacks.flat().length > 0) throw new Error(`left open: ${stacks.flat()}`);
  return paths;
}
