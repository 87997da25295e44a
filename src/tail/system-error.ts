import { getSystemErrorMap } from 'node:util';
import type { Problem } from '../model/problem.ts';

export function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && 'syscall' in error;
}

/** Anything else is a bug of ours, and is thrown on. */
export function asSystemError(error: unknown): NodeJS.ErrnoException {
  if (isSystemError(error)) return error;
  throw error;
}

/** True also for a link that leads nowhere or in a circle. */
export function isGone({ code }: NodeJS.ErrnoException): boolean {
  return code === 'ENOENT' || code === 'ENOTDIR' || code === 'ELOOP';
}

export const cannotBeRead = (error: NodeJS.ErrnoException): string => `cannot be read: ${causeOf(error)}`;

export function noteUnreadable(file: string, error: NodeJS.ErrnoException, problems: Problem[]): void {
  if (!isGone(error)) problems.push({ file, message: cannotBeRead(error) });
}

export function causeOf(error: NodeJS.ErrnoException): string {
  return getSystemErrorMap().get(error.errno ?? 0)?.[1] ?? error.code ?? error.message;
}
