// Programs whose lines the general reader can read once a few words are changed.
import type { Dialect } from './dialect.ts';

export const llmC: Dialect = {
  name: 'llm.c, 2024',
  prefilter: /^s:\d|% bf16 MFU/,
  rules: [
    { rewrite: /^s:(\d{1,15}) trl:/, to: 'step $1 | loss:' },
    { rewrite: /^s:(\d{1,15}) tel:/, to: 'step $1 | val loss:' },
    { rewrite: /^s:(\d{1,15}) eval:/, to: 'step $1 | eval accuracy:' },
    { rewrite: / ms \| (-?[\d.]{1,9})% bf16 MFU/, to: ' ms/step | mfu $1%' },
  ],
  samples: [
    {
      lines: ['s:1 trl:9.5000 lr:0.000010 norm:2.50', 's:2 trl:9.2500 lr:0.000020 norm:2.25', 's:2 tel:9.3750'],
      points: {
        loss: [
          [1, 9.5],
          [2, 9.25],
        ],
        'val loss': [[2, 9.375]],
      },
      step: 2,
    },
    {
      lines: [
        'step    1/900 | loss 9.500000 (+nanz)| norm 2.5000 (+nanz)| lr 1.00e-05 | 500.00 ms | 40.5% bf16 MFU | 9000 tok/s',
        'step    2/900 | loss 9.250000 (+nanz)| norm 2.2500 (+nanz)| lr 2.00e-05 | 250.00 ms | 41.5% bf16 MFU | 9100 tok/s',
      ],
      points: {
        loss: [
          [1, 9.5],
          [2, 9.25],
        ],
        'step time (s)': [
          [1, 0.5],
          [2, 0.25],
        ],
      },
      step: 2,
      totalSteps: 900,
    },
  ],
};

export const openMmLab: Dialect = {
  name: 'MMEngine 0.x and mmcv 1.x',
  prefilter: /(?:Epoch|Iter)\([tv]/,
  rules: [
    { rewrite: /(Epoch|Iter)\(train\)/, to: '$1' },
    { rewrite: /(Epoch|Iter)\((val|test)\)/, to: '$2: $1' },
  ],
  samples: [
    {
      lines: [
        '03/02 09:00:10 - mmengine - INFO - Epoch(train)  [1][ 50/100]  lr: 1.0000e-02  eta: 0:03:50  time: 0.2000  loss: 0.7500',
        '03/02 09:00:20 - mmengine - INFO - Epoch(train)  [1][100/100]  lr: 1.0000e-02  eta: 0:03:40  time: 0.2000  loss: 0.5000',
        '03/02 09:00:25 - mmengine - INFO - Epoch(val) [1][20/20]    loss: 0.6250  time: 0.1000',
        '03/02 09:00:35 - mmengine - INFO - Epoch(train)  [2][ 50/100]  lr: 1.0000e-02  eta: 0:03:30  time: 0.2000  loss: 0.2500',
      ],
      points: {
        loss: [
          [50, 0.75],
          [100, 0.5],
          [150, 0.25],
        ],
        'val/loss': [[100, 0.625]],
      },
      step: 150,
    },
  ],
};

export const timm: Dialect = {
  name: 'timm 0.4 to 1.0',
  prefilter: /\/s {2}\(/,
  rules: [
    {
      rewrite: /Time: ([\d.]{1,12})s, {1,9}([\d.]{1,12})\/s {2}\([\d.]{1,12}s, {1,9}[\d.]{1,12}\/s\)/,
      to: '| $1s/step | $2 samples/s |',
    },
  ],
  samples: [
    {
      lines: [
        'Train: 0 [  50/200 ( 25%)]  Loss: 6.75 (6.80)  Time: 0.250s,  512.00/s  (0.300s,  426.67/s)  LR: 1.000e-02',
        'Train: 0 [ 100/200 ( 50%)]  Loss: 6.50 (6.70)  Time: 0.200s,  640.00/s  (0.250s,  512.00/s)  LR: 1.000e-02',
      ],
      points: {
        Loss: [
          [50, 6.75],
          [100, 6.5],
        ],
        'step time (s)': [
          [50, 0.25],
          [100, 0.2],
        ],
      },
      step: 100,
    },
  ],
};

export const mlperf: Dialect = {
  name: "MLPerf's mllog",
  prefilter: /:::MLLOG/,
  rules: [
    { mark: /"key": "run_stop"/, does: ['finish'] },
    {
      rewrite:
        /^:::MLLOG .{0,200}"key": "(\w{1,80})", "value": (-?[\d.e+-]{1,30}|NaN), "metadata": \{(?:"file": "[^"]{0,300}", "lineno": \d{1,9})?/,
      to: '$1: $2',
    },
  ],
  samples: [
    {
      lines: [
        ['max_steps', '900', ''],
        ['train_loss', '7.5', ', "step": 10'],
        ['train_loss', '6.5', ', "step": 20'],
        ['run_stop', 'null', ', "status": "success"'],
      ].map(
        ([key, value, more]) =>
          `:::MLLOG {"namespace": "", "event_type": "POINT_IN_TIME", "key": "${key}", "value": ${value}, "metadata": {"file": "train.py", "lineno": 9${more}}}`,
      ),
      points: {
        train_loss: [
          [10, 7.5],
          [20, 6.5],
        ],
      },
      step: 20,
      totalSteps: 900,
      isFinished: true,
    },
  ],
};
