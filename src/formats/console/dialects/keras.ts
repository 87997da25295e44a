// Keras draws the same bar for fit, evaluate and predict, and its first time is what is left until the bar is full.
import { clockSeconds } from '../../framing/numbers.ts';
import { type Line, messageAfterBar } from '../line.ts';
import type { Dialect, Translator } from './dialect.ts';

const EPOCH = /Epoch \d{1,9}\/\d{1,9}(?=\s*$)/;
const HEAD =
  /^ {0,12}(?<count>\d{1,12})\/(?<total>\d{1,12}|Unknown)(?<drawing> \[[=>.]{30}\]| ━{20})?(?: -)? (?<eta>ETA: )?(?<time>\d{1,9}s|\d{1,4}(?::\d\d){1,2})(?![\w/:])/;
/** A value has four decimals, which parts it from a message that is glued to it. */
const PART =
  /(?: -)? (?<time>\d{1,9})(?<unit>[mu]?s)\/(?<per>step|sample|epoch)| - (?<field>[\w/.@-]{1,80}: (?:-?\d{1,12}\.\d{4}(?:e[-+]\d\d)?|-?nan|-?inf))/gy;
const BACKSPACES = /[\b]+/;
/** Over fewer seconds than this, the rounding of the bar's time matters. */
const SHORTEST_CLOCK_SEC = 20;
/** An epoch's header may also be printed twice by a restart. */
const FEWEST_RANKS = 3;

function translator(): Translator {
  /** The bar of the current epoch. Once it is full, any other bar is an evaluation's. */
  let fit: { total: string; isFull: boolean; isOver: boolean } | undefined;
  let header = { text: '', copies: 0, copiesBefore: 0 };

  function translate(line: Line, text: string): Line[] | undefined {
    const head = HEAD.exec(text);
    if (!head) return undefined;
    const { count, total, drawing, eta, time } = head.groups as Record<string, string> & { total: string };
    const matches = [...text.slice(head[0].length).matchAll(PART)];
    const parts = matches.map(({ groups }) => groups!);
    const fields = parts.flatMap(({ field }) => field ?? []);
    const rest = messageAfterBar(text.slice(matches.reduce((end, [part]) => end + part.length, head[0].length)));
    if (!fields.some((field) => field.startsWith('loss: '))) return drawing ? rest : undefined;

    // Until every rank has begun this epoch, a line may be a slower rank's, of the epoch before.
    if (!drawing && header.copiesBefore >= FEWEST_RANKS && header.copies < header.copiesBefore) return rest;

    const isFull = count === total;
    if (!fit || fit.total === 'Unknown') fit = { total, isFull, isOver: false };
    fit.isOver ||= fit.isFull && !isFull;
    if (fit.isOver || total !== fit.total) {
      const results = fields.map((field) => `test_${field}`).join(' | ');
      return isFull ? [{ ...line, text: results }, ...rest] : rest;
    }
    fit.isFull = isFull;

    const printed = parts.find(({ per }) => per === 'step' || per === 'sample');
    const clockSec = clockSeconds(time!.replace('s', ''));
    const steps = total === 'Unknown' || (isFull && !eta) ? Number(count) : Number(total) - Number(count);
    // `1s/step` stands for anything up to 1.5 s.
    const usesClock = (printed?.time?.length ?? 1) === 1 && clockSec >= SHORTEST_CLOCK_SEC && steps > 0;
    const speed = usesClock ? `${(clockSec / steps).toFixed(6)}s` : printed && printed.time! + printed.unit;
    const counter = total === 'Unknown' ? `${header.text} batch ${count}` : `${header.text} batch ${count}/${total}`;
    return [{ ...line, text: [counter, ...fields, ...(speed ? [`${speed}/step`] : [])].join(' | ') }, ...rest];
  }

  return (line) => {
    const epoch = EPOCH.exec(line.text)?.[0];
    if (epoch) {
      fit = undefined;
      if (epoch === header.text) header.copies++;
      else header = { text: epoch, copies: 1, copiesBefore: header.copies };
    }
    if (!HEAD.test(line.text)) return undefined;
    if (!line.text.includes('\b')) return translate(line, line.text);
    return line.text.split(BACKSPACES).flatMap((text) => translate(line, text) ?? messageAfterBar(text));
  };
}

const BAR = '━'.repeat(20);
const OLD_BAR = `[${'='.repeat(30)}]`;

export const keras: Dialect = {
  name: 'Keras 2 and 3',
  prefilter: /^ {0,12}\d{1,12}\/[\dU]|Epoch \d{1,9}(?:\/\d{1,9}|: early stopping)\s*$/,
  rules: [{ mark: /^Epoch \d{1,9}: early stopping\s*$/, does: ['finish'] }, { translator }],
  samples: [
    {
      lines: [
        'Epoch 1/3',
        `1/2 ${BAR} 30s 30s/step - loss: 0.9000\b\b\b\r2/2 ${BAR} 31s 40ms/step - loss: 0.8000 - val_loss: 0.8500`,
        `7/7 ${BAR} 0s 9ms/step`,
        'Epoch 2/3',
        `1/2 ${BAR} 0s 50ms/step - loss: 0.7000\b\b\b\r2/2 ${BAR} 0s 50ms/step - loss: 0.6000 - val_loss: 0.6500`,
        `1/2 ${BAR} 0s 9ms/step - loss: 0.1000\b\b\b\r2/2 ${BAR} 0s 9ms/step - loss: 0.2000`,
      ],
      points: {
        loss: [
          [1, 0.9],
          [2, 0.8],
          [3, 0.7],
          [4, 0.6],
        ],
        val_loss: [
          [2, 0.85],
          [4, 0.65],
        ],
        test_loss: [[4, 0.2]],
      },
      step: 4,
      totalSteps: 6,
    },
    {
      lines: ['Epoch 1/2', `1/9 ${OLD_BAR} - ETA: 1:20 - loss: 0.9000`, `2/9 ${OLD_BAR} - ETA: 1:17 - loss: 0.8000`],
      points: {
        loss: [
          [1, 0.9],
          [2, 0.8],
        ],
        'step time (s)': [
          [1, 10],
          [2, 11],
        ],
      },
      step: 2,
      totalSteps: 18,
    },
    {
      lines: [
        'Epoch 1/5',
        '100/100 - 5s - loss: 0.9000 - 5s/epoch - 50ms/step',
        'Epoch 2/5',
        '100/100 - 4s - 40ms/step - loss: 0.8000',
        'Epoch 2: early stopping',
      ],
      points: {
        loss: [
          [100, 0.9],
          [200, 0.8],
        ],
        'step time (s)': [
          [100, 0.05],
          [200, 0.04],
        ],
      },
      step: 200,
      totalSteps: 500,
      isFinished: true,
    },
  ],
};
