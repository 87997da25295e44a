// A command in a tmux pane of 160x48, and what its processes cost.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { killProcessesIn, processesIn } from '../support/processes.js';

export const TMUX_MISSING =
  spawnSync('tmux', ['-V']).status === 0 ? undefined : '  tmux is missing. Run `apt install tmux`.';

export class Pane {
  /** The command works in a new folder below `folder`, which is how its processes are told from all others. */
  constructor(folder, command, env = {}) {
    this.cwd = mkdtempSync(join(folder, 'pane-'));
    this.output = `${this.cwd}.bytes`;
    this.flags = ['-u', '-f', '/dev/null', '-S', `${this.cwd}.socket`];
    const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
    writeFileSync(this.output, '');
    this.startMs = performance.now();
    this.tmux('new-session', '-d', '-x', '160', '-y', '48', '-c', this.cwd, 'env', ...variables, ...command);
  }

  tmux(...args) {
    return execFileSync('tmux', [...this.flags, ...args], { encoding: 'utf8' });
  }

  get screen() {
    return this.tmux('capture-pane', '-p');
  }

  /** Resolves to the time at which the screen first matched. */
  async waitFor(pattern, restMs = 5) {
    const deadlineMs = performance.now() + 180_000;
    while (!pattern.test(this.screen)) {
      assert(performance.now() < deadlineMs, `never saw ${pattern}:\n${this.screen}`);
      await sleep(restMs);
    }
    return performance.now();
  }

  async millisecondsFromKey(key, pattern) {
    const startMs = performance.now();
    this.tmux('send-keys', key);
    return (await this.waitFor(pattern)) - startMs;
  }

  get pids() {
    return processesIn(this.cwd).map(({ pid }) => pid);
  }

  /** Of every thread, by the scheduler's count of nanoseconds. */
  get cpuSec() {
    const script = this.pids.map((pid) => `cat /proc/${pid}/task/*/schedstat`).join(';');
    const lines = spawnSync('sh', ['-c', script], { encoding: 'utf8' }).stdout.trim().split('\n');
    return lines.reduce((sum, line) => sum + Number.parseInt(line, 10), 0) / 1e9;
  }

  get pssMb() {
    const kib = (pid) => Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1]);
    return (this.pids.reduce((sum, pid) => sum + kib(pid), 0) * 1024) / 1e6;
  }

  /** The share of a core and the bytes a second to the terminal over a period, and the memory at its end. */
  async measure(seconds) {
    this.tmux('pipe-pane', `cat > '${this.output}'`);
    const [cpuSec, startMs] = [this.cpuSec, performance.now()];
    await sleep(1000 * seconds);
    const [spentSec, elapsedSec] = [this.cpuSec - cpuSec, (performance.now() - startMs) / 1000];
    this.tmux('pipe-pane');
    return {
      cpuPercent: (100 * spentSec) / elapsedSec,
      pssMb: this.pssMb,
      bytesPerSec: statSync(this.output).size / elapsedSec,
    };
  }

  close() {
    spawnSync('tmux', [...this.flags, 'kill-server']);
    killProcessesIn(this.cwd);
  }
}
