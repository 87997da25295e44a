import { posix, resolve } from 'node:path';

/** A folder counts as inside itself. */
export const isInside = (path: string, folder: string): boolean => `${path}/`.startsWith(posix.join(folder, '/'));

/** A directory given twice, or inside another, would be read twice. */
export function outermost(logdirs: string[]): string[] {
  const paths = logdirs.map((logdir) => resolve(logdir));
  const isCovered = (path: string, at: number): boolean =>
    paths.some((other, otherAt) => (other === path ? otherAt < at : isInside(path, other)));
  return logdirs.filter((_, at) => !isCovered(paths[at]!, at));
}

export const overlap = (paths: string[], others: string[]): boolean =>
  paths.some((path) => others.some((other) => isInside(path, other) || isInside(other, path)));
