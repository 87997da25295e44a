// tqdm-loggable prints a bar as lines of a log.

import type { Dialect } from './dialect.ts';
import { readForeignBar } from './foreign-bar.ts';

const LOGGED_BAR =
  /Progress on:(?<description>.{0,100}?) (?<count>[\d.]{1,6}[kMG]?)[a-z]{0,12}\/(?<total>[\d.]{1,6}[kMG]?)[a-z]{0,12} rate:(?:-|(?<rate>[\d.]{1,9})(?:(?<inverse>s\/[a-z]{1,12})|[a-z]{1,12}\/s)) remaining:\S{1,12} elapsed:(?<elapsed>[\d:]{5,12}) postfix:(?<postfix>.{0,2000})/;

export const tqdmLoggable: Dialect = {
  name: 'tqdm-loggable 0.2',
  prefilter: /Progress on:/,
  rules: [{ translator: () => (line) => readForeignBar(LOGGED_BAR, line) }],
  samples: [
    {
      lines: [
        'INFO Progress on:train 20.0it/3.00kit rate:2.0it/s remaining:24:50 elapsed:00:10 postfix:loss=0.75',
        'INFO Progress on:train 40.0it/3.00kit rate:2.0it/s remaining:24:40 elapsed:00:20 postfix:loss=0.5',
      ],
      points: {
        loss: [
          [20, 0.75],
          [40, 0.5],
        ],
      },
      step: 40,
      totalSteps: 3000,
    },
  ],
};
