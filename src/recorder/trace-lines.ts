export const MAIN_TID = 1;

export const TRACE_START = '[\n';
export const NEWLINE = 0x0a;

export const metadataLine = (name: string, pid: number, args: unknown): string =>
  `${JSON.stringify({ ph: 'M', name, pid, args })},\n`;

export const instantLine = (name: string, pid: number, ts: number, args: object): string =>
  `${JSON.stringify({ ph: 'i', name, ts, pid, tid: MAIN_TID, args })},\n`;
