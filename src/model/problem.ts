export interface Problem {
  /** Relative to the log directory. */
  file: string;
  offset?: number;
  message: string;
}
