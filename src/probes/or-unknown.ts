/** Another user's process, a system without /proc and a file that has gone all mean the same: we cannot tell. */
export function orUnknown<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
