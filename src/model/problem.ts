export interface Problem {
  /** Relative to the log directory. */
  file: string;
  offset?: number;
  message: string;
}

export function describeProblem({ file, offset, message }: Problem): string {
  return offset === undefined ? `${file}: ${message}` : `${file}, byte ${offset}: ${message}`;
}
