// Ultralytics prints columns under a header, as the description of a bar: tqdm's, or since late 8.3 its own.
import type { Line } from '../line.ts';
import type { Dialect, Translator } from './dialect.ts';
import { readForeignBar } from './foreign-bar.ts';

const OWN_BAR =
  /: {1,3}\d{1,3}% [━╸─]{1,40} (?<count>\d{1,9})\/(?<total>\d{1,9}) {1,2}(?:(?<rate>[\d.]{1,9})(?:it\/s|(?<inverse>s\/it)) )?(?<elapsed>[\d.:]{1,12})s?(?:<[\d.:]{1,12}s?)?/;
const TRAINING_HEADER = /^ {0,12}Epoch {1,12}(?:GPU|gpu)_mem /;
const TRAINING_ROW = /^ {0,12}(\d{1,6})\/(\d{1,6}) {1,12}[\d.]{1,8}G /;
const VALIDATION_HEADER = /^ {0,30}Class {1,12}Images /;
const VALIDATION_ROW = /^ {0,30}all {1,12}\d/;
const LONGEST_LINE_CHARS = 1000;
const COUNTS = /^(?:Epoch|Class|Images|Instances|Labels|labels|Targets|targets|Size|img_size)$/;
/** YOLOv3, YOLOv7 and early YOLOv5 do not call their losses so. */
const BARE_LOSS = /^(?:GIoU|box|obj|cls|total)$/;
const SCORES = new Map([
  ['P', 'precision'],
  ['R', 'recall'],
]);

const cellsOf = (text: string): string[] => text.trim().split(/ +/);

const named = (names: readonly string[], cells: readonly string[]): string =>
  names.flatMap((name, at) => (COUNTS.test(name) ? [] : `${name}: ${cells[at]}`)).join(' | ');

/** `Box(P R mAP50 mAP50-95) Mask(P R mAP50 mAP50-95)`. The names of boxes stand alone. */
function scoreNames(header: string): string[] {
  let group = '';
  return cellsOf(header).map((cell) => {
    const [opened, name] = cell.includes('(') ? cell.split('(') : [undefined, cell];
    if (opened) group = opened === 'Box' ? '' : `${opened.toLowerCase()}_`;
    const plain =
      SCORES.get(name!) ??
      name!
        .replace(')', '')
        .replace(/@0?\.5/, '50')
        .replace(/-|:\./, '_');
    return COUNTS.test(cell) ? cell : `val/${group}${plain}`;
  });
}

function translator(): Translator {
  let training: string[] = [];
  let validation: string[] = [];

  function translate(line: Line): Line[] | undefined {
    const text = line.bar?.description ?? line.text;
    if (text.length > LONGEST_LINE_CHARS) return undefined;
    if (TRAINING_HEADER.test(text)) {
      training = cellsOf(text).map((name) => (BARE_LOSS.test(name) ? `${name}_loss` : name));
      return [];
    }
    if (VALIDATION_HEADER.test(text)) {
      validation = scoreNames(text);
      return [];
    }
    const cells = cellsOf(text);
    if (VALIDATION_ROW.test(text) && cells.length === validation.length)
      return [{ ...line, text: named(validation, cells) }];
    const [, epoch, epochs] = TRAINING_ROW.exec(text) ?? [];
    if (!epoch || cells.length !== training.length) return undefined;
    // The versions that have an objectness loss count epochs from 0, and print the last one's number.
    const shift = Number(training.includes('obj_loss'));
    const description = `Epoch ${Number(epoch) + shift}/${Number(epochs) + shift} | ${named(training, cells)}`;
    return [line.bar ? { ...line, bar: { ...line.bar, description } } : { ...line, text: description }];
  }

  return (line) => {
    const [first = line, ...glued] = (line.bar ? undefined : readForeignBar(OWN_BAR, line)) ?? [];
    return translate(first)?.concat(glued);
  };
}

export const ultralytics: Dialect = {
  name: 'Ultralytics 8, YOLOv5 and YOLOv3',
  prefilter: /^ {0,30}(?:Epoch {2}|Class {2}|all {2}|\d{1,6}\/\d{1,6} {2})|_mem {2}| epochs completed in /,
  rules: [{ mark: /^\d{1,6} epochs completed in [\d.]{1,12} hours/, does: ['finish'] }, { translator }],
  samples: [
    {
      lines: [
        '      Epoch    GPU_mem   box_loss   cls_loss   dfl_loss  Instances       Size',
        '        1/3      2.11G        1.5        2.5       1.25         24        640: 50% ━━━━━━────── 1/2 1.5s/it 1.5s<1.5s',
        '        1/3      2.11G        1.4        2.4       1.15         10        640: 100% ━━━━━━━━━━━━ 2/2 1.4s/it 2.8s',
        '                 Class     Images  Instances      Box(P          R      mAP50  mAP50-95): 100% ━━━━━━━━━━━━ 4/4 1.0it/s 4.0s',
        '                   all         40         18        0.5        0.6       0.55       0.35',
        '        2/3      2.11G        1.3        2.3       1.05         10        640: 100% ━━━━━━━━━━━━ 2/2 1.4s/it 2.8s',
        '                   all         40         18        0.6        0.7       0.65       0.45',
        '2 epochs completed in 0.004 hours.',
      ],
      points: {
        box_loss: [
          [1, 1.5],
          [2, 1.4],
          [4, 1.3],
        ],
        'val/mAP50_95': [
          [2, 0.35],
          [4, 0.45],
        ],
      },
      step: 4,
      totalSteps: 6,
      isFinished: true,
    },
    {
      lines: [
        '     Epoch   gpu_mem       box       obj       cls    labels  img_size',
        '      0/11     3.52G     0.125    0.0625      0.03        66       640:  50%|█████     | 1/2 [00:01<00:01,  1.00s/it]',
        '      0/11     3.52G      0.12      0.06      0.02        31       640: 100%|██████████| 2/2 [00:02<00:00,  1.00s/it]',
      ],
      points: {
        box_loss: [
          [1, 0.125],
          [2, 0.12],
        ],
      },
      step: 2,
      totalSteps: 24,
    },
  ],
};
