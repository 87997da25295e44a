import { describe, expect, test } from 'vitest';
import { read } from './reading.ts';

const jsonl = (...lines) => read('metrics.jsonl', `${lines.join('\n')}\n`);
const [ONE, TWO, THREE] = [1, 2, 3].map((step) => `{"step": ${step}, "loss": ${step * 10}}`);

test('numbers are series, under keys joined by dots', async () => {
  const { series, walls } = await jsonl(
    '{"Step": 1, "timestamp": 1798170760500, "a": {"b": -Infinity}, "loss": NaN, "s": "7", "l": [1], "t": true, "n": null}',
  );
  expect(series).toEqual({ 'a.b': '1=-Infinity', loss: '1=NaN' });
  expect(walls.loss).toEqual([1798170760.5]);
});

test.each([
  ['a comment and a fence', ['// run 3', '```json', ONE, TWO, '```']],
  ['an array with an object to a line', ['[', `${ONE},`, TWO, ']']],
  ['objects without a newline between', [ONE + TWO]],
  ['numbers as text', ['{"step": "1", "loss": "10"}', TWO]],
  ["Python's words and a last comma", ['{"step": 1, "loss": 10, "best": None,}', TWO]],
])('%s reads as the clean file', async (_, lines) => {
  const { series, problems } = await jsonl(...lines);
  expect({ series, problems }).toEqual({ series: { loss: '1=10 2=20' }, problems: [] });
});

test("printf's non-finite numbers are read, with their sign", async () => {
  const lines = ['nan', '-nan', 'inf', '-inf'].map((loss, at) => `{"step": ${at + 2}, "loss": ${loss}}`);
  const { series, problems } = await jsonl(ONE, ...lines);
  expect({ series, problems }).toEqual({ series: { loss: '1=10 2=NaN 3=NaN 4=Infinity 5=-Infinity' }, problems: [] });
});

describe('a torn line loses only itself', () => {
  const torn = '{"step": 2, "perf": {"x": 1}, "note": "a {b", "loss": 20}';
  test('wherever it stops, with or without a whole object after it', async () => {
    for (let length = 1; length < torn.length; length++) {
      for (const between of ['', '\n']) {
        const { series, problems } = await jsonl(ONE, torn.slice(0, length) + between + THREE);
        expect(series, `cut at ${length}`).toEqual({ loss: '1=10 3=30' });
        expect(problems).toEqual([expect.stringMatching(/^line 2: /)]);
      }
    }
  });

  test('even when it is the first', async () => {
    expect((await read('log.txt', `ss": 3}\n${ONE}\n${TWO}\n`)).series).toEqual({ loss: '1=10 2=20' });
  });
});

test('a last object counts once it is complete', async () => {
  expect((await read('m.jsonl', `${ONE}\n${TWO}`)).series).toEqual({ loss: '1=10 2=20' });
  const { series, problems, file } = await read('m.jsonl', `${ONE}\n${TWO.slice(0, -2)}`);
  expect({ series, problems }).toEqual({ series: { loss: '1=10' }, problems: [] });
  expect(file.note.message).toMatch(/held back/);
});

test('a config line gives settings, also after a restart', async () => {
  const config = '{"lr": 0.5, "precision": 16, "seed": 3, "max_steps": 100, "model": {"loss_weight": 2}}';
  const { series, file } = await jsonl(config, ONE, config, TWO);
  expect(series).toEqual({ loss: '1=10 2=20' });
  expect(file.knownSettings.get('model.loss_weight')).toBe(2);
  expect(file.knownFacts.totalSteps).toBe(100);
});

test("an epoch's summary belongs at the latest step", async () => {
  expect((await jsonl(THREE, '{"epoch": 0, "val_loss": 5}')).series).toMatchObject({ val_loss: '3=5' });
});

test('a counter stays the axis on lines without a score', async () => {
  const { series } = await jsonl('{"episode": 1, "reward": 5}', '{"episode": 2, "length": 7}');
  expect(series).toEqual({ reward: '1=5', length: '2=7' });
});

test("LLaMA-Factory's log gives its step and total", async () => {
  const { series, file } = await jsonl(
    ...[5, 10].map((step) => `{"current_steps": ${step}, "total_steps": 90, "loss": 1, "epoch": 0.1}`),
  );
  expect(series.loss).toBe('5=1 10=1');
  expect(file.knownFacts.totalSteps).toBe(90);
});

test('nesting past the limit is reported', async () => {
  const { series, problems } = await jsonl(`{"step": 1, "loss": 2, "a": ${'{"a":'.repeat(200)}1${'}'.repeat(200)}}`);
  expect(series).toEqual({ loss: '1=2' });
  expect(problems).toEqual([expect.stringMatching(/levels of nesting/)]);
});

test.each([
  ['prompts.jsonl', '{"id": 1, "prompt": "Hi", "label": 0, "timestamp": 1798170760}'],
  ['chat.jsonl', '{"step": 1, "messages": [{"role": "user"}], "score": 1}'],
  ['rollouts.jsonl', '{"step": 1, "thought": "I should first look at what the folder holds", "reward": 1}'],
  ['predictions.jsonl', '{"doc_id": 1, "acc": 1}\n{"doc_id": 2, "acc": 0}'],
  ['eval_results.json', '{"epoch": 3, "eval_loss": 0.5}'],
  ['slurm-1.out', `Starting\n${ONE}\nSaving\nSaved\n${TWO}`],
])('%s is not JSON lines of metrics', async (name, text) => {
  expect((await read(name, `${text}\n`)).format).not.toBe('jsonl');
});
