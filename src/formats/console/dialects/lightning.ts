// Lightning's rich progress bar, and the end of `fit`. Its tqdm bar needs no rule.

import type { Dialect, Translator } from './dialect.ts';
import { readForeignBar } from './foreign-bar.ts';

const RICH_BAR =
  /[━╸╺] (?<count>\d{1,9})\/(?<total>\d{1,9}) {1,9}(?<elapsed>\d{1,3}:\d\d:\d\d) • (?:\d{1,4} days?, )?[\d:-]{7,9} {1,9}(?<rate>[\d.]{1,9})it\/s {0,9}(?:v_num: \S{1,40})?(?<postfix>(?: ?[\w/.@-]{1,80}: \S{1,40}){0,100})/;
const RICH_EPOCH = /^Epoch (\d{1,9})\/(\d{1,9})/;
const RICH_EVALUATION = /^(?:Validation|Testing|Predicting|Sanity Checking)\b/;

/** The label counts epochs from 0 and gives the last one's number. What the job prints may overwrite it. */
const translateRichBar: Translator = (line) => {
  const lines = readForeignBar(RICH_BAR, line);
  const bar = lines?.[0]?.bar;
  if (!bar) return undefined;
  if (RICH_EVALUATION.test(bar.description)) return lines.slice(1);
  const [, epoch, last] = RICH_EPOCH.exec(bar.description) ?? [];
  bar.description = epoch ? `Epoch ${Number(epoch) + 1}/${Number(last) + 1}` : '';
  return lines;
};

const EARLY_STOP = 'Stopping threshold reached: train_loss = 0.25 < 0.3. Signaling Trainer to stop.';

export const lightning: Dialect = {
  name: 'Lightning 1.5 to 2',
  prefilter: / • |`Trainer\.fit` stopped|Signaling Trainer/,
  // If `min_epochs` overrides the early stop, the next step undoes the end.
  rules: [
    { mark: /`Trainer\.fit` stopped: `max_|Signaling Trainer to stop\./, does: ['finish'] },
    { translator: () => translateRichBar },
  ],
  samples: [
    {
      lines: [
        'Epoch 0/2  ━━━━━━╸━━━━━ 10/20 0:00:05 • 0:00:05 2.00it/s v_num: 3.000 train_loss: 0.750',
        'Epoch 0/2  ━━━━━━━━━━━━ 20/20 0:00:10 • 0:00:00 2.00it/s v_num: 3.000 train_loss: 0.500',
        'Validation ━━━━━━╸━━━━━ 2/4   0:00:01 • 0:00:01 9.00it/s',
        'Epoch 1/2  ━━━━━━╸━━━━━ 10/20 0:00:05 • 0:00:05 2.00it/s v_num: 3.000 train_loss: 0.250',
      ],
      points: {
        train_loss: [
          [10, 0.75],
          [20, 0.5],
          [30, 0.25],
        ],
      },
      step: 30,
      totalSteps: 60,
    },
    {
      lines: [
        'Epoch 0: 100%|██████████| 20/20 [00:10<00:00,  2.00it/s, v_num=3, train_loss=0.500]',
        'Validation DataLoader 0:  50%|█████     | 2/4 [00:01<00:01,  9.00it/s]',
        'Epoch 1: 100%|██████████| 20/20 [00:10<00:00,  2.00it/s, v_num=3, train_loss=0.250]',
        '`Trainer.fit` stopped: `max_epochs=2` reached.',
      ],
      points: {
        train_loss: [
          [20, 0.5],
          [40, 0.25],
        ],
      },
      step: 40,
      totalSteps: 40,
      isFinished: true,
    },
    {
      lines: [
        'Epoch 0: 100%|██████████| 20/20 [00:10<00:00,  2.00it/s, train_loss=0.500]',
        `Epoch 1: 100%|██████████| 20/20 [00:10<00:00,  2.00it/s, train_loss=0.250]${EARLY_STOP}`,
        'Epoch 1: 100%|██████████| 20/20 [00:10<00:00,  2.00it/s, train_loss=0.250]',
      ],
      points: {
        train_loss: [
          [20, 0.5],
          [40, 0.25],
        ],
      },
      step: 40,
      isFinished: true,
    },
    {
      lines: [EARLY_STOP, 'Epoch 1/9  ━━━━━━━━━━━━ 20/20 0:00:10 • 0:00:00 2.00it/s train_loss: 0.250'],
      points: { train_loss: [[40, 0.25]] },
      step: 40,
      totalSteps: 200,
      isFinished: true,
    },
  ],
};
