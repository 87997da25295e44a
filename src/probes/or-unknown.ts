/** Undefined if `read` throws, as it does for another user's process, a system without /proc or a file that has gone. */
export function orUnknown<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
