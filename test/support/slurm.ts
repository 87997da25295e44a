// A real Slurm with the nodes n1 and n2, in a network namespace that has only loopback. It needs root.
import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { vi } from 'vitest';
import { killProcessesIn } from './processes.js';

const NODES = ['n1', 'n2'];
// With no address but 127.0.0.1, the resolver takes the host to have no IPv4.
const HOLD_NAMESPACE = 'ip link set lo up && ip addr add 127.0.0.9/8 dev lo && echo ready && exec sleep 3600';

function configuration(home) {
  const host = hostname().split('.')[0];
  const settings = {
    ClusterName: 'trainwatch',
    SlurmctldHost: `${host}(127.0.0.1)`,
    SlurmUser: 'root',
    AuthInfo: `socket=${home}/munge`,
    ProctrackType: 'proctrack/linuxproc',
    SelectType: 'select/cons_tres',
    SelectTypeParameters: 'CR_CPU',
    SchedulerParameters: 'batch_sched_delay=0,sched_interval=1',
    SlurmdParameters: 'config_overrides',
    KillWait: 2,
    StateSaveLocation: `${home}/controller`,
    SlurmctldPidFile: `${home}/controller.pid`,
    SlurmdSpoolDir: `${home}/%n`,
    SlurmdPidFile: `${home}/%n.pid`,
    PartitionName: 'all Nodes=ALL Default=YES',
  };
  const nodes = NODES.map(
    (name, at) => `NodeName=${name} NodeHostname=${host} NodeAddr=127.0.0.1 Port=${7101 + at} CPUs=8`,
  );
  return `${[...nodes, ...Object.entries(settings).map((pair) => pair.join('='))].join('\n')}\n`;
}

export async function startSlurm() {
  const home = mkdtempSync(join(tmpdir(), 'trainwatch-slurm-'));
  chmodSync(home, 0o755);
  for (const name of ['controller', ...NODES]) mkdirSync(join(home, name));
  writeFileSync(join(home, 'slurm.conf'), configuration(home));
  writeFileSync(join(home, 'key'), randomBytes(256), { mode: 0o400 });
  const holder = spawn('unshare', ['--net', 'sh', '-c', HOLD_NAMESPACE], {
    cwd: home,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const isReady = await Promise.race([
    once(holder.stdout, 'data').then(() => true),
    once(holder, 'exit').then(() => false),
  ]);
  if (!isReady) throw new Error('No network namespace could be made. The Slurm tests need root and iproute2.');

  /** A command line that runs beside the cluster. */
  const inside = (...command) => [
    'nsenter',
    '-t',
    String(holder.pid),
    '-n',
    'env',
    `SLURM_CONF=${home}/slurm.conf`,
    ...command,
  ];
  const run = (command, options = {}) =>
    execFileSync('env', inside(...command), { encoding: 'utf8', stdio: 'pipe', ...options }).trim();
  const daemons = [];
  const daemon = (...command) => daemons.push(spawn('env', inside(...command), { cwd: home, stdio: 'ignore' }));
  const until = (holds) => vi.waitFor(holds, { timeout: 60_000, interval: 200 });

  daemon(
    'munged',
    '-F',
    '-f',
    `--key-file=${home}/key`,
    `--socket=${home}/munge`,
    `--pid-file=${home}/munge.pid`,
    `--seed-file=${home}/seed`,
  );
  await until(() => run(['munge', '-n', '-S', `${home}/munge`]));
  daemon('slurmctld', '-D');
  for (const name of NODES) daemon('slurmd', '-D', '-N', name);
  await until(() => {
    if (run(['sinfo', '-h', '-t', 'idle', '-o', '%D']) !== '2') throw new Error('The nodes are not up.');
  });
  return {
    inside,
    run,
    async stop() {
      run(['scancel', '--user', 'root']);
      await vi.waitUntil(() => run(['squeue', '-h']) === '', { timeout: 30_000, interval: 200 });
      for (const each of [...daemons, holder]) each.kill('SIGKILL');
      killProcessesIn(home);
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
