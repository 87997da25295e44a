import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { readDcgm } from '../../src/probes/dcgm.ts';

const MIB = 1024 * 1024;
const first = 'gpu="0", UUID="GPU-a", modelName="NVIDIA H100, \\"PCIe\\"", Hostname="n1"';
const slice = (id) => `gpu="1",uuid="GPU-b",hostname="n1",GPU_I_PROFILE="1g.10gb",GPU_I_ID="${id}"`;
const PAGE = `# TYPE DCGM_FI_DEV_GPU_UTIL gauge
DCGM_FI_DEV_GPU_UTIL{${first}} 0
DCGM_FI_DEV_FB_USED{${first}} 100
DCGM_FI_DEV_FB_FREE{${first}} 880
DCGM_FI_DEV_FB_RESERVED{${first}} 20
DCGM_FI_DEV_GPU_TEMP{${first}} 9223372036854775794
DCGM_FI_DEV_POWER_USAGE{${slice(7)}} 88.5
DCGM_FI_DEV_FB_USED{${slice(7)}} 5
DCGM_FI_DEV_FB_USED{${slice(8)}} 6
DCGM_FI_DEV_XID_ERRORS{gpu="0",hostname="n2",err_code="79"} 79
`;

async function startExporter() {
  const server = createServer(({ url }, response) =>
    response.writeHead(url === '/gone' ? 404 : 200).end(url === '/metrics' ? PAGE : 'hello'),
  );
  onTestFinished(() => void server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { server, base: `http://127.0.0.1:${server.address().port}` };
}

test('a page gives each host its GPUs, with blanks unknown and MIG instances under their GPU', async () => {
  const { base } = await startExporter();
  expect(await readDcgm(`${base}/metrics`)).toEqual([
    {
      source: 'dcgm',
      hostname: 'n1',
      gpus: [
        {
          index: 0,
          uuid: 'GPU-a',
          name: 'NVIDIA H100, "PCIe"',
          utilizationPercent: 0,
          memoryUsedBytes: 100 * MIB,
          memoryTotalBytes: 1000 * MIB,
        },
        {
          index: 1,
          uuid: 'GPU-b',
          powerWatts: 88.5,
          migInstances: [7, 8].map((index) => ({ index, name: '1g.10gb', memoryUsedBytes: (index - 2) * MIB })),
        },
      ],
    },
    { source: 'dcgm', hostname: 'n2', gpus: [{ index: 0, lost: 'the GPU has fallen off the bus (Xid 79)' }] },
  ]);
});

test('an exporter that answers wrongly or not at all gives a reason', async () => {
  const { server, base } = await startExporter();
  expect(await readDcgm(`${base}/gone`)).toEqual([{ reason: 'dcgm-exporter answers with status 404', gpus: [] }]);
  expect(await readDcgm(`${base}/other`)).toEqual([{ reason: 'dcgm-exporter lists no GPUs', gpus: [] }]);
  server.removeAllListeners('request').on('request', ({ socket }) => socket.destroy());
  expect((await readDcgm(`${base}/metrics`))[0].reason).toMatch(/^dcgm-exporter cannot be reached/);
});
