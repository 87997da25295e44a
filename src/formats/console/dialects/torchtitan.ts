import type { Settings } from '../../../model/sink.ts';
import { parseNumber } from '../../framing/numbers.ts';
import type { Field } from '../console-log.ts';
import type { Dialect } from './dialect.ts';

const STEP = /\bstep: {1,9}(?<step>\d{1,15}) {1,9}(?=loss: .{1,200}memory: {1,9}[\d.]{1,16}GiB)/;
const FIELD = / {0,9}([A-Za-z][\w/]{0,63}): {1,12}(\S{1,64})/gy;
const UNIT = /(?:GiB(?:\([\d.]+%\))?|%)$/;
const SETTINGS: Record<string, RegExp> = {
  tokens_per_dp_rank: /(\d{1,15}) tokens per DP rank/,
  tokens_per_step: /(\d{1,15}) tokens per train step/,
  local_batch_size: /local batch size (\d+)/,
  global_batch_size: /global batch size (\d+)/,
  gradient_accumulation_steps: /gradient accumulation steps (\d+)/,
  seq_len: /(?:sequence|maximum context) length (\d+)/,
  total_steps: /total steps (\d+)/,
  warmup_steps: /\(warmup (\d+)\)/,
};

export const torchtitan: Dialect = {
  name: 'torchtitan since 2024',
  prefilter: /step: |Trainer (?:is )?init|Training (?:starts|completed)| device mesh with /,
  totalSetting: 'total_steps',
  rules: [
    { metrics: new RegExp(`validate ${STEP.source}`), fields, evaluation: 'validation/', clocks: ['text', 'prefix'] },
    { metrics: STEP, fields, clocks: ['text', 'prefix'] },
    // Until 2025 the figures were on the "Training starts" line.
    { mark: /Trainer (?:is )?initialized|Training starts at step \d/, settings, does: ['begin attempt'] },
    { mark: /INFO - Trainer is initialized with/, identifiesFile: true },
    // Any script might print these words, after an epoch for instance.
    { mark: / - Training completed\s*$/, onlyIf: 'recognised', does: ['finish'] },
    { mark: /Building \d-D device mesh with \[[^\]]{0,200}\], \[(?<mesh>[\d, ]{1,100})\]/ },
    // Since December 2025. `ep` and `etp`, which follow, reuse the same ranks.
    { mark: /Building device mesh with parallelism: (?<mesh>pp=[\w=, ]{1,100}?\btp=\d{1,9})/ },
  ],
  samples: [
    {
      lines: [
        '[titan] 2026-03-02 11:00:00,100 - root - INFO - Trainer is initialized with local batch size 8, total steps 50',
        '[titan] 2026-03-02 11:00:06,355 - root - INFO - step: 10  loss: 11.25  memory: 49.61GiB(62.72%)  tps: 6,316',
        '[titan] 2026-03-02 11:00:08,355 - root - INFO - validate step: 10  loss: 11.5  memory: 9.61GiB(12.72%)',
      ],
      points: { loss: [[10, 11.25]], tps: [[10, 6316]], 'validation/loss': [[10, 11.5]] },
      step: 10,
      totalSteps: 50,
    },
  ],
};

function fields(text: string): Field[] {
  const found: Field[] = [];
  for (const [, name, printed] of text.matchAll(FIELD)) {
    const value = parseNumber(printed!.replace(UNIT, ''));
    // Under pipeline parallelism, ranks outside the last stage print -1, or a sum of such, for no loss.
    if (value !== undefined && !(name === 'loss' && value < 0 && Number.isInteger(value))) found.push([name!, value]);
  }
  return found;
}

function settings({ input }: RegExpExecArray): Settings | undefined {
  const found: Settings = {};
  for (const [name, pattern] of Object.entries(SETTINGS)) {
    const value = pattern.exec(input)?.[1];
    if (value !== undefined) found[name] = Number(value);
  }
  const { global_batch_size: batch, seq_len: length } = found;
  if (typeof batch === 'number' && typeof length === 'number') found.tokens_per_step ??= batch * length;
  return found.total_steps !== undefined && input.includes(' - ') ? found : undefined;
}
