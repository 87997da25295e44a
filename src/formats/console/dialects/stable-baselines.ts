// Stable-Baselines3 prints a box with one key on each line. They are joined into one line, at the box's lower edge.
// The keys differ from box to box, so the general reader would split one series into several.

import type { Dialect, Translator } from './dialect.ts';
import { pipedFields } from './piped-fields.ts';

const SECTION = /^\| (\w{1,40}\/) {1,60}\| {1,60}\|/;
const ENTRY = /^\| ( {3})?(\S[^|]{0,60})\| (\S{1,40}) {1,60}\|/;
const EDGE = /^-{10}/;
const STEP = /^time\/total[_ ]timesteps$/;
const MOST_ENTRIES = 200;

function translator(): Translator {
  let box: { section: string; step?: string; entries: string[] } | undefined;
  return (line) => {
    const section = SECTION.exec(line.text)?.[1];
    if (section) {
      box = { entries: [], ...box, section };
      return [];
    }
    if (!box) return undefined;
    const { step, entries } = box;
    if (EDGE.test(line.text)) {
      box = undefined;
      return step ? [{ ...line, text: [step, ...entries].join(' | ') }] : undefined;
    }
    const [, indent, key, value] = ENTRY.exec(line.text) ?? [];
    if (!key) return undefined;
    const name = (indent ? box.section : '') + key.trim();
    if (STEP.test(name)) box.step = value;
    else if (entries.length < MOST_ENTRIES) entries.push(`${name}: ${value}`);
    return [];
  };
}

const sampleBox = (timesteps: number, reward: number, loss: number): string[] => [
  '---------------------------------',
  '| rollout/           |          |',
  `|    ep_rew_mean     | ${reward}     |`,
  '| time/              |          |',
  `|    iterations      | ${timesteps / 2048}        |`,
  `|    total_timesteps | ${timesteps}     |`,
  '| train/             |          |',
  '|    entropy_loss    | -0.68    |',
  `|    loss            | ${loss}      |`,
  '---------------------------------',
];

export const stableBaselines: Dialect = {
  name: 'Stable-Baselines3 1 and 2',
  prefilter: /^\| |^-{10}/,
  rules: [
    {
      translator,
      readAs: { metrics: /^(?<step>\d{1,15}) \|/, fields: (text) => pipedFields(text.split('|')), clocks: ['prefix'] },
    },
    { mark: /^\| {4}total_timesteps {1,60}\|/, identifiesFile: true },
  ],
  samples: [
    {
      lines: [...sampleBox(4096, 21.5, 7.5), ...sampleBox(6144, 30.5, 6.5)],
      points: {
        'train/loss': [
          [4096, 7.5],
          [6144, 6.5],
        ],
        'rollout/ep_rew_mean': [
          [4096, 21.5],
          [6144, 30.5],
        ],
      },
      step: 6144,
    },
  ],
};
