import { createHash } from 'node:crypto';
import { createServer } from 'node:net';

/**
 * Whether this process is the first on its node to want the file. The claim is a name among Linux's abstract sockets,
 * which the kernel frees however we end. A lock file on a shared disk would outlive a kill.
 */
export function claim(path: string): Promise<boolean> {
  if (process.platform !== 'linux') return Promise.resolve(true);
  return new Promise((resolve) => {
    createServer((socket) => socket.destroy())
      .on('error', ({ code }: NodeJS.ErrnoException) => resolve(code !== 'EADDRINUSE'))
      .listen(`\0trainwatch-probe-${createHash('sha256').update(path).digest('hex')}`, () => resolve(true))
      .unref();
  });
}
