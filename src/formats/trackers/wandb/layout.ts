// The files that W&B keeps beside a run's log.

const RUN_FOLDER = /\/(?:offline-)?run-\d{8}_\d{6}-[^/]+/.source;
const RUN_SUBFOLDER = new RegExp(`${RUN_FOLDER}/(?:logs|tmp)$`);
const COPY = new RegExp(`${RUN_FOLDER}/files/(?!output\\.log$)`);
/** `core-debug` is in W&B's cache folder, which clusters often move out of `.cache`. */
const DEBUG_LOG = /\/wandb\/(?:(?:.*\/)?debug|logs\/core-debug)[^/]*\.log$/;

/** `files/` holds copies of the config and the last row, which would be shown twice. Its `output.log` is no copy. */
export const isWandbCopy = (path: string): boolean => COPY.test(path);

/** W&B logs its own errors there, with tracebacks that are not the job's. */
export const isWandbDebugLog = (path: string): boolean => DEBUG_LOG.test(path);

export function passOverWandb(path: string, isFolder: boolean): string | undefined {
  const isPassedOver = isWandbCopy(path) || (isFolder ? RUN_SUBFOLDER.test(path) : isWandbDebugLog(path));
  return isPassedOver ? "W&B's diagnostics or copies" : undefined;
}
