import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseAssignments } from '../../src/analysis/cloudai/given-config.ts';
import { eventFile, fileVersion, START_SEC } from '../support/event-files.ts';
import { CORPUS, tempFolder } from '../support/folders.ts';
import { argumentEvents, bridgeTags, EVENTS, megatronTags, nemoTags, reportOf } from './reporting.ts';

const events = (values, options = {}) => eventFile({ to: 8, values, ...options });
const bridgeYaml = (layers) => `model:\n  num_layers: ${layers}\n`;
const layersOf = async (folder, run) => (await reportOf(folder, { run })).config.num_layers;
const configOfCase = async (name, ...set) => (await reportOf(join(CORPUS, name, 'logs'), { set })).config;

describe('from the logs', () => {
  test('a long ConfigContainer.yaml is read to its end', async () => {
    const lines = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join('');
    const yaml =
      `dataset:\n  blend:\n  - - /data/first\n${lines(5000, (at) => `    - /data/web/shard_${at}_text_document\n`)}` +
      `  - - 0.5\n${lines(5000, () => '    - 0.0001\n')}` +
      `model:\n  dtype: &id001\n    _target_: torch.bfloat16\n${lines(1000, (at) => `  f${at}: *id001\n`)}` +
      "  note: 'folded\n    text'\n  num_layers: 61\n  threshold: .inf\ntrain:\n  micro_batch_size: 4\n";
    const folder = tempFolder({ 'configs/ConfigContainer.yaml': yaml, [`tb_logs/${EVENTS}`]: events(bridgeTags) });
    expect((await reportOf(folder)).config).toMatchObject({ num_layers: 61, micro_batch_size: 4 });
  });

  test("a job takes its own config file, and never a neighbour's", async () => {
    const folder = tempFolder({
      'configs/ConfigContainer.yaml': `${bridgeYaml(1)}  hidden_size: 64\n`,
      [`tb_logs/${EVENTS}`]: events(bridgeTags),
      'own/configs/ConfigContainer.yaml': bridgeYaml(2),
      [`own/tb_logs/${EVENTS}`]: events(bridgeTags),
      'never-started/configs/ConfigContainer.yaml': bridgeYaml(3),
      [`none/tb_logs/${EVENTS}`]: events(bridgeTags),
      [`plain/${EVENTS}`]: events(undefined),
    });
    expect(await layersOf(folder, 'tb_logs')).toBe(1);
    expect((await reportOf(folder, { run: 'own' })).config).toMatchObject({ num_layers: 2, hidden_size: null });
    expect(await layersOf(folder, 'plain')).toBeNull();
    const { config, warnings } = await reportOf(folder, { run: 'none' });
    expect(config.num_layers).toBeNull();
    expect(warnings).toContain('found no ConfigContainer.yaml');
  });

  test('nemo_config.json wins over hparams.yaml, also beside a log of its own', async () => {
    const folder = tempFolder({
      'nemo_config.json': '{"model": {"num_layers": 32}}',
      'gpu.csv': 'step,power\n1,300\n2,310\n',
      'tb_logs/default/version_0/hparams.yaml': bridgeYaml(1),
      [`tb_logs/default/version_0/${EVENTS}`]: events(nemoTags),
    });
    expect(await layersOf(folder, 'tb_logs')).toBe(32);
  });

  test('a config above several other jobs is none of theirs', async () => {
    const one = { 'config.yaml': 'n_layer: 6\n', [`a/${EVENTS}`]: events(undefined) };
    expect(await layersOf(tempFolder(one), 'a')).toBe(6);
    expect(await layersOf(tempFolder({ ...one, [`b/${EVENTS}`]: events(undefined) }), 'a')).toBeNull();
  });

  test("Megatron-LM's newest arguments win, even before that attempt's first step", async () => {
    const laterSec = START_SEC + 500;
    const folder = tempFolder({
      [EVENTS]: Buffer.concat([events(megatronTags), argumentEvents({ num_layers: 2, seq_length: 9 }, START_SEC)]),
      [`events.out.tfevents.${laterSec}.host`]: Buffer.concat([
        fileVersion(laterSec),
        argumentEvents({ num_layers: 4 }, laterSec),
      ]),
    });
    expect((await reportOf(folder)).config).toMatchObject({ num_layers: 4, seq_length: 9 });
  });

  test("Megatron-Bridge with Megatron-LM's tags is told by its config file", async () => {
    const folder = tempFolder({ 'configs/ConfigContainer.yaml': bridgeYaml(2), [EVENTS]: events(megatronTags) });
    const { config, warnings } = await reportOf(folder);
    expect([config.test_template_name, config.num_layers, warnings]).toEqual(['MegatronBridge', 2, '']);
  });

  test('a profiler in the settings excludes nothing, but is pointed out', async () => {
    const { config, warnings } = await reportOf(join(CORPUS, 'cloudai-megatron-bridge/logs'));
    expect(config).toMatchObject({ profiling_enabled: false, profiling_start_step: null });
    expect(warnings).toContain('--profiling-steps 10:12');
  });

  test('another job gets what its settings give under their own names', async () => {
    expect(await configOfCase('tb-hf-trainer')).toMatchObject({
      test_template_name: null,
      container_image: '',
      micro_batch_size: 8,
      num_layers: 1,
      hidden_size: 32,
      tensor_parallel_size: null,
    });
  });
});

describe('--set', () => {
  test('types each value by its field', () => {
    const set = 'test_id=007 num_nodes=4 sequence_parallel=True fp8=null nodes=gpu[01-04,07],login env_vars.A=b=c';
    expect(parseAssignments(set.split(' '))).toStrictEqual({
      test_id: '007',
      num_nodes: 4,
      sequence_parallel: true,
      fp8: undefined,
      nodes: ['gpu[01-04,07]', 'login'],
      env_vars: { A: 'b=c' },
    });
  });

  test.each([
    ['num_nodes', 'is not KEY=VALUE'],
    ['num_nodes=2.5', 'num_nodes must be a whole number'],
    ['num_nodes=0', 'at least 1'],
    ['exclude_start_steps=null', 'at least 0'],
    ['sequence_parallel=maybe', 'true or false'],
    ['env_vars=A', 'env_vars.NAME=VALUE'],
    ['gpus-per-nod=8', 'the nearest is gpus_per_node'],
    ['tensor_model_parallel_size=8', 'the nearest is tensor_parallel_size'],
    ['constructor=1', 'there is no key'],
  ])('refuses %s', (assignment, message) => expect(() => parseAssignments([assignment])).toThrow(message));

  test('feeds the derived fields', async () => {
    const set = ['num_nodes=4', 'gpus_per_node=8', 'env_vars.CLIQUE_SIZE=72', 'fp8=null'];
    expect(await configOfCase('cloudai-nemo', ...set)).toMatchObject({
      world_size: 32,
      data_parallel_size: 16,
      clique_size: 72,
      fp8_recipe: null,
    });
    expect(await configOfCase('cloudai-megatron-restart', 'world_size=64', 'test_name=llama')).toMatchObject({
      data_parallel_size: 16,
      model_name: 'llama',
    });
  });

  test('leaves the data parallel size unknown without a tensor size', async () => {
    expect(await configOfCase('tb-torch', 'world_size=8')).toMatchObject({ world_size: 8, data_parallel_size: null });
  });
});
