// A job under `trainwatch run` gets what it would get from the shell.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { pruneRuns } from '../../src/cli/run/prune.ts';
import { BIN } from '../support/cli.ts';
import { ROOT, tempFolder } from '../support/folders.ts';
import { startProcess, succeed, underRun } from '../support/recording.ts';

const LAUNCHER = join(ROOT, 'bin/trainwatch');

describe.runIf(process.platform === 'linux')('with and without run', () => {
  /** What `job` prints in a shell that `setUp` has changed, alone and then under `command`. */
  function both(setUp, job, command = LAUNCHER) {
    const cwd = tempFolder();
    return ['', `${command} run --no-probe --logdir logs --`].map((prefix) => {
      const { stdout, stderr } = spawnSync('bash', ['-c', `${setUp} ${prefix} ${job}; true`], {
        cwd,
        encoding: 'latin1',
      });
      return stdout + stderr;
    });
  }
  const STATE = `grep -hE '^(Sig(Ign|Blk)|Umask|Max )' /proc/self/status /proc/self/limits`;
  const DESCRIPTORS = `find /proc/self/fd/ -lname '*/held*' -printf '%f %l\\n' -o -printf '%f\\n'`;
  const HOLD = 'exec 3>held3 7>held7 10>held10 200>held200;';

  test('signals, limits and the umask are the same', () => {
    const [alone, under] = both(`trap '' HUP INT PIPE; ulimit -Sn 300; umask 027; env --block-signal=USR2`, STATE);
    expect(alone).toMatch(/0027.*SigBlk:\s0+800\nSigIgn:\s\w+1003\n.*open files +300 /s);
    expect(under).toBe(alone);
  });

  test('descriptors are the same, open or closed', () => {
    const [alone, under] = both(HOLD, `${DESCRIPTORS} <&-`);
    expect(alone).toMatch(/^200 .*held200$/m);
    expect(under).toBe(alone);
  });

  test('the environment and the arguments are the same, byte for byte', () => {
    const setUp = `module() { :; }; export -f module; env -u PWD odd.name=1 IFS=x folder=a LATIN=$'caf\\xe9' _=caller`;
    const [alone, under] = both(setUp, `cat /proc/self/environ /proc/self/cmdline '' $'\\xe9 *'`).map((text) =>
      text
        .split('\0')
        .filter((entry) => !/^(TRAINWATCH_(LOGDIR|RUN_PID|START_UP_SEC|TEST\w+)|PYTHONPATH)=/.test(entry))
        .sort(),
    );
    expect(alone).toEqual(expect.arrayContaining(['LATIN=café', 'é *', 'odd.name=1']));
    expect(under).toEqual(alone);
  });

  test('the terminal, the session and the process group are the same', () => {
    const job = `sh -c 'cut -d" " -f5-8 /proc/$$/stat; readlink /proc/$$/fd/[012]; stty -g'`;
    const script = `${job}; echo; ${LAUNCHER} run --no-probe --logdir logs -- ${job}; true`;
    const { stdout } = spawnSync('script', ['-qc', script, '/dev/null'], { cwd: tempFolder(), encoding: 'utf8' });
    const [alone, under] = stdout.trim().split('\r\n\r\n');
    expect(alone).toContain('/dev/pts/');
    expect(under).toBe(alone);
  });

  test("started as a Node script, it keeps nohup, the shell's limit and open files", () => {
    for (const job of [STATE, DESCRIPTORS]) {
      const [alone, under] = both(`trap '' HUP; ulimit -Sn 300; ${HOLD}`, job, `${process.execPath} ${BIN}`);
      expect(under).toBe(alone);
    }
  });

  test('under nohup, a job outlives its terminal', async () => {
    const job = `${LAUNCHER} run --logdir ${tempFolder()} -- sh -c 'kill -HUP 0; echo alive'`;
    expect((await succeed(['nohup', 'bash', '-c', `${job}; echo $?`])).stdout).toBe('alive\n0\n');
  });

  test('a second job in a folder gets a folder of its own, and a second rank does not', async () => {
    const logdir = tempFolder();
    const print = underRun(logdir, ['printenv', 'TRAINWATCH_LOGDIR']);
    const first = startProcess(underRun(logdir, ['sh', '-c', 'echo ready; exec tail -f /dev/null']));
    await expect.poll(() => first.output.stdout, { timeout: 30_000 }).toBe('ready\n');
    const [second, rank] = await Promise.all([
      succeed(print),
      succeed(print, { env: { PMI_RANK: '1', SLURM_PROCID: '0' } }),
    ]);
    expect(second.stdout).toContain(`${logdir}/job-`);
    expect(second.stderr).toContain(second.stdout);
    expect(rank).toMatchObject({ stdout: `${logdir}\n`, stderr: '' });
  });
});

test('without --logdir, the job is recorded outside its folder, in a place that is named', async () => {
  const [cwd, state] = [tempFolder(), tempFolder()];
  const command = [LAUNCHER, 'run', '--', 'printenv', 'TRAINWATCH_LOGDIR'];
  const { stdout, stderr } = await succeed(command, { cwd, env: { XDG_STATE_HOME: state } });
  expect(stdout).toContain(`${state}/trainwatch/runs/`);
  expect(stderr).toBe(`trainwatch: recording in ${stdout}`);
  expect(readdirSync(stdout.trim())).toContainEqual(expect.stringMatching(/^end\./));
  expect(readdirSync(cwd)).toEqual([]);
});

test.each([
  ['the oldest of more than 50 jobs are removed', 86_400, 50],
  ['a job that may be running is never removed', 60, 53],
])('%s', (_, ageSec, kept) => {
  const folder = tempFolder();
  const names = Array.from({ length: 53 }, (_, at) => String(100 + at));
  for (const [at, name] of names.entries()) {
    const sec = Date.now() / 1000 - ageSec - at;
    mkdirSync(join(folder, name));
    writeFileSync(join(folder, name, 'a.log'), 'a');
    for (const path of ['a.log', '.']) utimesSync(join(folder, name, path), sec, sec);
  }
  pruneRuns(folder);
  expect(readdirSync(folder).sort()).toEqual(names.slice(0, kept));
});
