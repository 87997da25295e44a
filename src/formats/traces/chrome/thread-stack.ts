// The open `B` spans of one thread. An `E` has no name, so one lost event would shift every span after it. After
// damage the stack is therefore mended from what is left of the event, and from where each name was seen before.

import { LIMITS } from '../../../model/limits.ts';
import type { OpenSpan, SpanPath } from '../../../model/sink.ts';
import { MICROSECONDS } from '../common.ts';

const NODES_PER_THREAD = 1000;

/** A path that this thread has been on. */
interface PathNode {
  /** From the root. */
  names: readonly string[];
  path: SpanPath;
  children: Map<string, PathNode>;
  parent?: PathNode;
  hasEnded: boolean;
  /** Whether the latest span of its name was on this path. */
  isLastOfName: boolean;
}

/** `slight`: a bad line that showed no sign of being a span event. `grave`: any number of span events may be lost. */
export type Doubt = 'slight' | 'grave';

interface Frame {
  node: PathNode;
  startMicros: number;
  /** Missing when the start was lost, or cannot be matched with an end. */
  span?: OpenSpan;
  startSec?: number;
  step?: number;
}

export class ThreadStack {
  private readonly frames: Frame[] = [];
  private readonly root: PathNode;
  private readonly lastNodes = new Map<string, PathNode>();
  private nodeCount = 0;
  private tooDeep = 0;
  /** Set from damage until the stack is known to be right again. */
  private doubt?: Doubt;
  /** How many frames were open at the damage, and still are. */
  private doubted = 0;
  /** Frames taken off by an end that may have been another span's. */
  private maybeOpen: Frame[] = [];

  constructor(root: SpanPath) {
    this.root = { names: [], path: root, children: new Map(), hasEnded: false, isLastOfName: false };
  }

  get isEmpty(): boolean {
    return this.frames.length === 0;
  }

  /** The innermost open span that had begun by then. */
  nodeAt(micros: number): PathNode {
    return this.frames.findLast(({ startMicros }) => startMicros <= micros)?.node ?? this.root;
  }

  /** Returns false if this start shows that an earlier `E` event is missing, though no damage was seen. */
  begin(name: string, startMicros: number, startSec: number, step?: number): boolean {
    if (this.doubt && this.frames.length <= this.doubted) this.realign(name);
    // One training step is never inside another.
    const openStepAt =
      step === undefined
        ? -1
        : this.frames.findIndex((open) => open.step !== undefined && open.node.names.at(-1) === name);
    if (openStepAt >= 0) this.abandonFrom(openStepAt);
    const frame = this.push(name, startMicros);
    if (frame) {
      frame.span = frame.node.path.open(startSec, step);
      frame.startSec = startSec;
      frame.step = step;
    }
    return openStepAt < 0;
  }

  /** Of the innermost open span. */
  describe(attributes: Record<string, unknown>): void {
    if (this.tooDeep === 0) this.frames.at(-1)?.node.path.describe(attributes);
  }

  end(micros: number, error?: string): void {
    if (this.tooDeep > 0) {
      this.tooDeep--;
      return;
    }
    const isUnsure = this.doubt === 'grave' && this.frames.length <= this.doubted;
    const frame = this.frames.pop();
    this.doubted = Math.min(this.doubted, this.frames.length);
    if (!frame) return;
    if (!isUnsure) frame.node.hasEnded = true;
    else if (this.maybeOpen.length < LIMITS.nesting) this.maybeOpen.push(frame);
    if (isUnsure || !(micros >= frame.startMicros)) frame.span?.abandon();
    else frame.span?.close((micros - frame.startMicros) / MICROSECONDS);
    if (error !== undefined && !isUnsure) frame.node.path.fail(error);
  }

  /** A placeholder for the span whose `B` was lost, so that its children and its `E` get the right path. */
  loseBegin(name: string): void {
    this.push(name, Number.NaN);
    this.suspect('slight');
  }

  loseEnd(): void {
    this.end(Number.NaN);
    this.suspect('slight');
  }

  suspect(doubt: Doubt): void {
    if (this.doubt !== 'grave') this.doubt = doubt;
    this.doubted = this.frames.length;
  }

  private push(name: string, startMicros: number): Frame | undefined {
    if (this.frames.length > LIMITS.nesting) {
      this.tooDeep++;
      return undefined;
    }
    const parent = this.frames.length > 0 ? this.frames[this.frames.length - 1]!.node : this.root;
    const node = parent.children.get(name) ?? this.newNode(parent, name);
    if (!node.isLastOfName) this.noteLastNode(name, node);
    const frame = { node, startMicros, span: undefined, startSec: undefined, step: undefined };
    this.frames.push(frame);
    return frame;
  }

  private noteLastNode(name: string, node: PathNode): void {
    const before = this.lastNodes.get(name);
    if (before) before.isLastOfName = false;
    node.isLastOfName = before !== undefined || this.lastNodes.size < NODES_PER_THREAD;
    if (node.isLastOfName) this.lastNodes.set(name, node);
  }

  private newNode(parent: PathNode, name: string): PathNode {
    const node = {
      names: [...parent.names, name],
      path: parent.path.child(name),
      children: new Map(),
      parent,
      hasEnded: false,
      isLastOfName: false,
    };
    if (this.nodeCount++ < NODES_PER_THREAD) parent.children.set(name, node);
    return node;
  }

  /** Makes the stack what it was when `name` last began, unless it already fits. A new name tells nothing. */
  private realign(name: string): void {
    const top = this.frames.at(-1)?.node ?? this.root;
    const parent = top.children.has(name) ? top : this.lastNodes.get(name)?.parent;
    if (!parent) return;
    const wanted = parent.names;
    const differsAt = this.frames.findIndex(({ node }, depth) => node.names[depth] !== wanted[depth]);
    if (differsAt >= 0) this.abandonFrom(differsAt);
    // A span that repeats may have ended and begun again within the damage.
    for (const frame of this.doubt === 'grave' ? this.frames : []) if (frame.node.hasEnded) frame.span?.abandon();
    for (const missing of wanted.slice(this.frames.length)) this.restore(missing);
    this.doubt = undefined;
    this.maybeOpen = [];
  }

  private restore(name: string): void {
    const placeholder = this.push(name, Number.NaN);
    const frame = this.maybeOpen.find(({ node }) => node === placeholder?.node && !node.hasEnded);
    if (!placeholder || frame?.startSec === undefined) return;
    Object.assign(placeholder, frame, { span: frame.node.path.open(frame.startSec, frame.step) });
  }

  private abandonFrom(depth: number): void {
    for (const { span } of this.frames.splice(depth)) span?.abandon();
    this.tooDeep = 0;
  }
}
