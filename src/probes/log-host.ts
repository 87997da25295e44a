// What this host can say about a log: who is still writing it, and how late its file system may be.
import { statfsSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { orUnknown } from './or-unknown.ts';
import { argumentsOf, descriptorsOf, ownerOf, processAt, realPathOf } from './process-table.ts';

const FUSE = 0x65735546;
/** NFS, Lustre, GPFS, BeeGFS, Ceph, PanFS, CIFS, SMB2 and 9p. */
const NETWORK = [
  0x6969, 0x0bd00bd0, 0x47504653, 0x19830326, 0x00c36400, 0xaad7aaea, 0xff534d42, 0xfe534d42, 0x01021997,
];
/** A bucket mount uploads a file now and then, and caches what it lists. */
const FUSE_DELAY_SEC = 600;
/** NFS caches attributes for up to a minute. */
const NETWORK_DELAY_SEC = 60;
const MOST_FILES = 512;

export const thisHost = (): string => hostname();

export function mountDelaySec(path: string): number {
  const type = orUnknown(() => statfsSync(path).type >>> 0);
  return type === FUSE ? FUSE_DELAY_SEC : NETWORK.includes(type ?? 0) ? NETWORK_DELAY_SEC : 0;
}

export const sizeOf = (path: string): number | undefined => orUnknown(() => statSync(path).size);

/** `host` and `pid` are its writer's, where the log names them. */
export interface LogOnDisk {
  path: string;
  host?: string;
  pid?: number;
}

/**
 * A process id alone proves nothing, since ids are reused and containers have their own. So the process must also be
 * older than the file's last write, and belong to the file's owner. Open files are no help: PyTorch's writer keeps none.
 */
export function writerOf({ path, host, pid }: LogOnDisk): 'alive' | 'suspended' | undefined {
  if (pid === undefined || host?.split('.')[0] !== hostname().split('.')[0]) return undefined;
  return orUnknown(() => {
    const [entry, file, command] = [processAt(pid), statSync(path), argumentsOf(pid).join(' ')];
    if (!entry || command === '' || entry.startSec > file.mtimeMs / 1000 + 1 || ownerOf(pid) !== file.uid)
      return undefined;
    if (entry.isSuspended) return 'suspended';
    // These say nothing about the job: a notebook's kernel outlives its training, and an init process is always alive.
    return /ipykernel|ipython|systemd|\/init\b/.test(command) ? undefined : 'alive';
  });
}

/** Whether a process has one of the files open, as a job has the file that its output goes to. */
export function holdsOpen(pid: number, paths: string[]): boolean {
  const wanted = new Set(paths.slice(0, MOST_FILES).map(realPathOf));
  return descriptorsOf(pid).some(({ target }) => wanted.has(target));
}
