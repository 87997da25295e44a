// The files that W&B keeps beside a run's log.

const DIAGNOSTICS = /\/wandb\/debug[^/]*\.log$/;
const RUN_SUBFOLDER = /\/(?:offline-)?run-\d{8}_\d{6}-[^/]+\/(?:logs|files|tmp)$/;

/** `files/` holds copies of the console output, the config and the last row, which would each be shown twice. */
export function passOverWandb(path: string, isFolder: boolean): string | undefined {
  return (isFolder ? RUN_SUBFOLDER : DIAGNOSTICS).test(path) ? "W&B's diagnostics or copies" : undefined;
}
