import { ConcurrentWriters } from './concurrent-writers.ts';
import { Points, type Range } from './points.ts';
import { type AttemptPoints, pickLive, type Restart, supersededRanges } from './repeated-steps.ts';
import type { Contribution, Source } from './source.ts';

export interface SeriesView {
  readonly source: string;
  readonly tag: string;
  readonly points: Points;
  readonly restarts: readonly Restart[];
  /** For each attempt, oldest first, its points that a restart superseded. */
  supersededRanges?(): Range[][];
}

interface Contents {
  revision: number;
  /** Set if there was a single track. While this and `pointCount` stay the same, nothing needs a refresh. */
  stableShape: object | undefined;
  pointCount: number;
  live: Points;
  restarts: Restart[];
  contributions: Contribution[];
  attempts: AttemptPoints[];
  merges: ConcurrentWriters[];
}

/** One (run, source, tag). It is brought up to date when it is read, so a series nobody looks at costs nothing. */
export class Series implements SeriesView {
  private contents?: Contents;

  constructor(
    private readonly files: Source,
    readonly tag: string,
  ) {}

  get source(): string {
    return this.files.name;
  }

  get points(): Points {
    return this.current.live;
  }

  get restarts(): readonly Restart[] {
    return this.current.restarts;
  }

  get superseded(): number {
    const { contributions, live } = this.current;
    return contributions.reduce((sum, { track }) => sum + track.columns.length, 0) - live.length;
  }

  supersededRanges(): Range[][] {
    return supersededRanges(this.current.attempts);
  }

  /** Superseded points included, file after file. */
  allPoints(): Points {
    const all = new Points();
    all.replace(this.current.contributions.map(({ track: { columns } }) => ({ columns, from: 0, to: columns.length })));
    return all;
  }

  private get current(): Contents {
    this.contents ??= {
      revision: -1,
      stableShape: undefined,
      pointCount: 0,
      live: new Points(),
      restarts: [],
      contributions: [],
      attempts: [],
      merges: [],
    };
    if (this.contents.revision !== this.files.revision) this.refresh(this.contents);
    return this.contents;
  }

  private refresh(contents: Contents): void {
    contents.revision = this.files.revision;
    const { stableShape } = this.files;
    if (
      stableShape &&
      stableShape === contents.stableShape &&
      contents.contributions[0]!.track.columns.length === contents.pointCount
    )
      return;
    const contributions = this.files.contributionsTo(this.tag);
    // Its run no longer lists it. Whoever still holds it sees it as it was.
    if (contributions.length === 0) return;
    contents.contributions = contributions.sort((a, b) => startSec(a) - startSec(b) || 0);
    contents.stableShape = contributions.length === 1 ? stableShape : undefined;
    contents.pointCount = contributions[0]!.track.columns.length;
    const groups = groupOverlapping(contributions);
    const { merges } = contents;
    merges.length = Math.min(merges.length, groups.length);
    contents.attempts = groups.map((group, at) => {
      if (group.length === 1) return attemptOf(group[0]!);
      merges[at] ??= new ConcurrentWriters();
      return merges[at].merge(group.map(attemptOf));
    });
    const { ranges, restarts } = pickLive(contents.attempts);
    contents.live.replace(ranges);
    contents.restarts = restarts;
  }
}

const startSec = ({ track }: Contribution): number => track.columns.wallAt(0);

function attemptOf({ track, resumes, purgedFromStep }: Contribution): AttemptPoints {
  return { columns: track.columns, breaks: track.breaks, resumes, purgedFromStep };
}

function groupOverlapping(byStart: Contribution[]): Contribution[][] {
  const groups: Contribution[][] = [];
  let groupEndSec = -Infinity;
  for (const contribution of byStart) {
    if (startSec(contribution) <= groupEndSec) groups.at(-1)!.push(contribution);
    else groups.push([contribution]);
    if (contribution.fileEndSec > groupEndSec) groupEndSec = contribution.fileEndSec;
  }
  return groups;
}
