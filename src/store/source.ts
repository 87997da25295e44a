// The files of a run that continue one another's series, such as all its event files.
import type { FileLog } from './file-log.ts';
import type { Track } from './track.ts';

/** Tells a file that trains from one that only evaluates. */
export type TrainingLossTest = (tag: string) => boolean;

/** A track, with what its file as a whole says about it. */
export interface Contribution {
  track: Track;
  fileEndSec: number;
  resumes: boolean;
  purgedFromStep: number;
}

export class Source {
  /** Changes with any of its files. Its series look at it when they are read, so a change costs nothing per tag. */
  revision = 0;
  private readonly logs = new Set<FileLog>();
  private shape?: { files: FileLog[]; training: Set<FileLog>; purging: FileLog[]; tags?: string[] };

  constructor(
    readonly name: string,
    private readonly isTrainingLoss: TrainingLossTest,
  ) {}

  /** Those that have points, in the order of their files' names and then of their first use. */
  get tags(): readonly string[] {
    const shape = this.currentShape;
    if (shape.tags) return shape.tags;
    const tags: string[] = [];
    for (const { tracks } of shape.files)
      for (const [tag, { columns }] of tracks) if (columns.length > 0) tags.push(tag);
    shape.tags = shape.files.length > 1 ? [...new Set(tags)] : tags;
    return shape.tags;
  }

  /** Stays the same object while its series can change only by new points of their own. */
  get stableShape(): object | undefined {
    const shape = this.currentShape;
    return shape.purging.length === 0 ? shape : undefined;
  }

  put(log: FileLog, hasNewShape: boolean): void {
    this.logs.add(log);
    this.revision++;
    if (hasNewShape) this.shape = undefined;
  }

  remove(log: FileLog): void {
    this.logs.delete(log);
    this.revision++;
    this.shape = undefined;
  }

  /** In the order of the files' names, which decides where there are no times. */
  contributionsTo(tag: string): Contribution[] {
    const { files, training, purging } = this.currentShape;
    const contributions: Contribution[] = [];
    for (const file of files) {
      const track = file.tracks.get(tag);
      if (!track?.columns.length) continue;
      const resumes = training.size === 0 || training.has(file);
      contributions.push({ track, fileEndSec: file.lastSec, resumes, purgedFromStep: lowestLaterPurge(file, purging) });
    }
    return contributions;
  }

  private get currentShape(): NonNullable<Source['shape']> {
    if (this.shape) return this.shape;
    const files = [...this.logs].filter(holdsSeries).sort(byPath);
    const trains = (file: FileLog): boolean => [...file.tracks.keys()].some(this.isTrainingLoss);
    const training = new Set(files.length > 1 ? files.filter(trains) : []);
    this.shape = { files, training, purging: files.filter((file) => file.purges.length > 0) };
    return this.shape;
  }
}

export const holdsSeries = ({ tracks, purges }: FileLog): boolean => tracks.size + purges.length > 0;

export const byPath = (a: FileLog, b: FileLog): number => (a.origin.path < b.origin.path ? -1 : 1);

function lowestLaterPurge(file: FileLog, purging: FileLog[]): number {
  let lowest = Infinity;
  for (const other of purging) {
    if (other === file) continue;
    for (const { fromStep, wallSec } of other.purges) if (wallSec >= file.lastSec) lowest = Math.min(lowest, fromStep);
  }
  return lowest;
}
