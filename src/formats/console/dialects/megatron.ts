import { parsePythonLiteral } from '../../framing/settings.ts';
import type { Dialect } from './dialect.ts';
import { pipedFields } from './piped-fields.ts';

/** Every part ends in `|`, so text after the last one is cut short or another process's. */
const piped = {
  fields: (text: string) => pipedFields(text.split('|').slice(0, -1)),
  clocks: ['prefix', 'text'],
} as const;
const AT = /(?:loss|results) at (?:iteration (?<step>\d{1,15})|the end of training)/.source;

export const megatron: Dialect = {
  name: 'Megatron-LM since 2019, Megatron-DeepSpeed, Megatron-Bridge and GPT-NeoX',
  prefilter:
    /iteration {1,12}\d|at the end of training|(?:-|of) arguments|^ {1,4}\w{1,100} \.|\[before the start|\[after training|\[exiting program/,
  totalSetting: 'train_iters',
  worldSizeSetting: 'world_size',
  rules: [
    { metrics: /(?<!, )\biteration {1,12}(?<step>\d{1,15})\/ {0,12}(?<total>\d{1,15}) \|/, ...piped },
    // The closing pass over the test set prints the same names as validation.
    {
      metrics: new RegExp(`\\b(?:test|validation(?= [^|]{0,90}test)) ${AT}[^|]{0,40}\\|`),
      evaluation: 'test/',
      ...piped,
    },
    { metrics: new RegExp(`\\bvalidation ${AT}[^|]{0,40}\\|`), evaluation: '', ...piped },
    { mark: /end of arguments/, onlyIf: 'in block', does: ['close block'] },
    {
      mark: /^ {1,4}(\w{1,100}) \.{1,60} (.*)/,
      onlyIf: 'in block',
      settings: ([, name, literal]) => ({ [name!]: parsePythonLiteral(literal!.trim()) }),
    },
    {
      mark: /^-{4,40} arguments -{4}/,
      does: ['claim', 'open block', 'forget steps', 'begin attempt'],
      identifiesFile: true,
    },
    { mark: /\[before the start of training step\]/, does: ['forget steps'] },
    { mark: /\[after training is done\]/, does: ['finish'] },
    // --exit-duration-in-mins, --exit-interval and --exit-signal-handler save a checkpoint and leave.
    { mark: /\[exiting program (?:after|at iteration) /, does: ['finish'] },
  ],
  samples: ['after 230.04 minutes', 'at iteration 20', 'after receiving SIGTERM.'].map((reason) => ({
    lines: [
      ' iteration       10/     500 | consumed samples:   80 | lm loss: 7.500000E+00 |',
      ' iteration       20/     500 | consumed samples:  160 | lm loss: 6.250000E+00 |',
      ' validation loss at iteration 20 | lm loss value: 6.500000E+00 |',
      `[exiting program ${reason}] datetime: 2026-03-02 09:30:00 `,
    ],
    points: {
      'lm loss': [
        [10, 7.5],
        [20, 6.25],
      ],
      'lm loss value': [[20, 6.5]],
    },
    step: 20,
    totalSteps: 500,
    isFinished: true,
  })),
};
