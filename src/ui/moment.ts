/** When a frame is drawn. Clocks run on between snapshots. */
export interface Moment {
  nowSec: number;
  snapshotAgeSec: number;
}
