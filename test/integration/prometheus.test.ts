import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { BIN, trainwatch } from '../support/cli.ts';
import { rankTraces } from '../support/clusters.ts';
import { ROOT, tempFolder } from '../support/folders.ts';
import { buildMockNvml } from '../support/mock-nvml.ts';
import { freePort } from '../support/ports.ts';

const RULES = join(ROOT, 'docs/alerts.yml');
const ODD_TAG = 'odd "tag" \\ {x=1}\n二';
const eventually = (read) => expect.poll(read, { timeout: 90_000, interval: 300 });

function background(command, args, options) {
  const child = spawn(command, args, options);
  onTestFinished(() => void child.kill('SIGKILL'));
  return child;
}

async function serveJob() {
  const scalars = (step, args) => ({ ph: 'C', name: 'scalars', step, args });
  const finish = (trace, rank) => (rank === 0 ? trace.event(scalars(100, { [ODD_TAG]: 7 })) : trace);
  const logdir = tempFolder({ ...rankTraces(Date.now() / 1000, { finish }), 'secret.txt': 'secret' });
  const env = { ...process.env, ...buildMockNvml(tempFolder()) };
  const server = background(process.execPath, [BIN, 'serve', logdir, '--listen', '0'], { env });
  const [, address] = /http:\/\/(127\.0\.0\.1:\d+)\/metrics/.exec(String(await once(server.stderr, 'data')));
  const breakLoss = () =>
    appendFileSync(
      join(logdir, 'rank0.trace.json'),
      [101, 102, 103]
        .map((step) => `${JSON.stringify({ ts: Date.now() * 1000, pid: 7000, ...scalars(step, { loss: 'NaN' }) })},\n`)
        .join(''),
    );
  return { logdir, address, breakLoss, get: (path, options) => fetch(`http://${address}${path}`, options) };
}

test('promtool accepts the metrics and the rules, and nothing else is served', async () => {
  const { logdir, address, get } = await serveJob();
  await eventually(async () => (await get('/metrics')).text()).toMatch(
    /trainwatch_span_seconds.*trainwatch_gpu_power_watts/s,
  );
  const input = await (await get('/metrics')).text();
  expect(spawnSync('promtool', ['check', 'metrics'], { input, encoding: 'utf8' })).toMatchObject({
    status: 0,
    stderr: '',
  });
  expect(spawnSync('promtool', ['check', 'rules', RULES]).status).toBe(0);
  expect((await get('/secret.txt')).status).toBe(404);
  expect((await get('/metrics', { method: 'POST' })).status).toBe(405);
  expect(trainwatch(['serve', logdir, '--listen', address])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('in use'),
  });
});

test('Prometheus scrapes a job, and an example rule fires when its loss turns NaN', async () => {
  const { address, breakLoss } = await serveJob();
  const config = {
    global: { scrape_interval: '1s', evaluation_interval: '1s' },
    rule_files: [RULES],
    scrape_configs: [{ job_name: 'trainwatch', static_configs: [{ targets: [address] }] }],
  };
  const cwd = tempFolder({ 'prometheus.yml': JSON.stringify(config) });
  const own = `127.0.0.1:${await freePort()}`;
  const flags = ['--config.file=prometheus.yml', '--storage.tsdb.path=data', `--web.listen-address=${own}`];
  background('prometheus', flags, { cwd, stdio: 'ignore' });
  const query = async (text) =>
    (await (await fetch(`http://${own}/api/v1/query?query=${encodeURIComponent(text)}`)).json()).data.result;
  const valuesOf = async (text) => (await query(text)).map(({ value }) => Number(value[1]));

  await eventually(() => valuesOf('trainwatch_step')).toEqual([100]);
  await eventually(() => valuesOf('trainwatch_gpu_utilization_ratio')).toEqual([0.87, 0.87]);
  expect((await valuesOf('trainwatch_step_time_seconds{stat="mean"}'))[0]).toBeCloseTo(1);
  expect((await query('trainwatch_metric{stat="last"} == 7'))[0].metric.tag).toBe(ODD_TAG);
  expect(await query('ALERTS')).toEqual([]);
  breakLoss();
  await eventually(() =>
    valuesOf('ALERTS{alertname="TrainingCritical",code="non_finite",alertstate="firing"}'),
  ).toEqual([1]);
});
