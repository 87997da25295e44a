// The general reader on small examples: the rules for the step and the total, and the lines that could mislead it.
import { describe, expect, test } from 'vitest';
import { readLog, traceback } from './console-support.ts';

const range = (count, from = 1, stride = 1) => Array.from({ length: count }, (_, at) => from + at * stride);
const lossAt = (step) => (9 - step / 1000 - 0.0001).toFixed(4);
/** Steps 10 to 60. */
const steps = (print) => range(6, 10, 10).flatMap((step) => print(step, lossAt(step)));
/** Three epochs of 40 batches, with every tenth printed. */
const epochs = (print, { before = () => [], after = () => [] } = {}) =>
  range(3).flatMap((epoch) =>
    [
      before(epoch),
      ...range(4, 10, 10).map((batch) => print(epoch, batch, lossAt(40 * (epoch - 1) + batch))),
      after(epoch),
    ].flat(),
  );
const bar = (name, count, total, postfix = '') =>
  `\r${name} ${Math.round((100 * count) / total)}%|██  | ${count}/${total} [00:${String(count % 60).padStart(2, '0')}<00:04,  1.00it/s${postfix}]`;
/** Without it, a file of columns is a table. */
const PREAMBLE = range(60).map(() => 'Still starting.');
const lossesAt = (all) => all.map((step) => [step, Number(lossAt(step))]);

async function learn(lines) {
  const log = await readLog(lines);
  return { ...log, losses: log.points(log.facts.lossTag), total: log.facts.totalSteps };
}

describe('a counter that only rises is the step', () => {
  test.each([
    ['plain words', (n, x) => `step ${n} loss ${x}`],
    ['a ratio', (n, x) => `iter: ${n}/500, loss: ${x}`, 500],
    ['an unnamed ratio', (n, x) => `[${n}/500] loss=${x}`, 500],
    ['a quoted ratio', (n, x) => `INFO {"step": "${n}/500", "loss": "${x}"}`, 500],
    ['the loss first', (n, x) => `INFO:tensorflow:loss = ${x}, step = ${n} (1.203 sec)`],
    ['a running average', (n, x) => `Iter ${n}  Loss ${x} (9.530)`],
    ['a tensor', (n, x) => `step ${n} loss tensor(${x}, device='cuda:0', grad_fn=<NllLossBackward0>)`],
    ['a full stop', (n, x) => `After ${n} training steps, the loss is ${x}.`],
    ['a name after the number', (n, x) => `Step ${n} | ${x} C.E. Loss | 0.5 Acc`],
    ['cost', (n, x) => `Cost after iteration ${n}: ${x}`],
    ['a loss at a step', (n, x) => `Training loss (for one batch) at step ${n}: ${x}`],
    ['an average at a step', (n, x) => `Average loss at step ${n}: ${x} learning rate: 0.1`],
    ['the step after the name', (n, x) => `Train loss ${n} ${x} Grad Norm 1.5`],
    ['two values under one name', (n, x) => `step ${n}: val/train loss 0.5/${x}`],
    ['a part of the loss on the line before', (n, x) => [`Step ${n}`, ` box_loss: 0.${n}`, ` total_loss: ${x}`]],
    ['nll', (n, x) => `update ${n} nll ${x}`],
    ['decoys', (n, x) => `step ${n} loss_scale 1024.0 min_loss 0.1 best loss 0.2 Lossy 0.3 loss ${x}`],
    ['a part of the loss first', (n, x) => `step ${n} kl_loss 0.${n} loss ${x}`],
    [
      'Paddle',
      (n, x) =>
        `[2026/01/02 10:00:00] ppocr INFO: epoch: [1/5], global_step: ${n}, lr: 0.001, loss: ${x}, avg_reader_cost: 0.1 s`,
    ],
    [
      'OpenNMT',
      (n, x) =>
        `[2026-01-02 10:00:00,100 INFO] Step ${n}/  500; acc:  4.5; ppl: 99.1; xent: ${x}; lr: 0.001; 900/950 tok/s;     ${n} sec`,
      500,
    ],
    ['Darknet', (n, x) => ` ${n}: 9.5${n}, ${x} avg loss, 0.001000 rate, 3.4${n} seconds, ${64 * n} images`],
    [
      'one key a line',
      (n, x) => [
        `[batch=${n}/500]:`,
        `\t Train time/batch: ${n - 1}`,
        `\t Train time/sample: ${n * 8}`,
        `\t Train loss/train/total: ${x}`,
      ],
    ],
    ['the step on the line before', (n, x) => [`Step ${n}`, `  loss: ${x}`]],
    [
      'an evaluation between',
      (n, x) => [`step ${n} loss ${x}`, `Test: [3/40] Loss 0.7${n}`, `evaluated with loss: 0.4${n}`],
    ],
    [
      'both losses between',
      (n, x) => [...(n % 30 ? [] : [`step ${n}: train loss 2.1${n}, val loss 2.2${n}`]), `iter ${n}: loss ${x}`],
    ],
    ['ranks that repeat it', (n, x) => range(4).map(() => `step ${n} loss ${x}`)],
    ['labelled ranks', (n, x) => [`[rank0]: step ${n} loss ${x}`, `[rank1]: step ${n} loss 1.${n}`]],
    ['ranks in the line', (n, x) => [`rank 0 step ${n} loss ${x}`, `rank 1 step ${n} loss 1.${n}`]],
  ])('%s', async (_, print, total) => {
    const log = await learn(steps(print));
    expect([log.losses, log.total]).toEqual([lossesAt(range(6, 10, 10)), total]);
  });

  test.each([
    ['max_iters = 500', 500],
    ['Namespace(lr=0.1, max_steps=500, warmup_steps=20)', 500],
    ['warmup_steps: 20', undefined],
    ['max_steps: -1', undefined],
    ['eval_iters = 200', undefined],
    ['max_steps: 30', undefined],
  ])('the total after "%s" is %s', async (setting, total) => {
    expect((await learn([setting, ...steps((n, x) => `step ${n} loss ${x}`)])).total).toBe(total);
  });

  test('columns under a header that names a loss', async () => {
    const log = await learn([
      ...PREAMBLE,
      '  step |   loss |  val loss',
      '-------+--------+------',
      ...steps((n, x) => `  ${n} | ${x} | 0.${n}1`),
    ]);
    expect([log.losses, log.tags]).toEqual([lossesAt(range(6, 10, 10)), ['loss', 'val loss']]);
  });
});

describe('a counter that restarts with the epoch is added to the epochs before', () => {
  const heading = { before: (e) => `Epoch ${e}/5` };
  test.each([
    ['both with totals', epochs((e, n, x) => `Epoch [${e}/5], Step [${n}/40], Loss: ${x}`), 200],
    ['no total of epochs', epochs((e, n, x) => `Epoch: [${e}][${n}/40] Loss ${x} (9.1)`), undefined],
    ['epochs in the settings', ['epochs: 5', ...epochs((e, n, x) => `epoch ${e} batch ${n}/40 loss ${x}`)], 200],
    ['no total of batches', epochs((e, n, x) => `epoch ${e}/5 batch ${n} loss ${x}`), undefined],
    ['no names', epochs((e, n, x) => `[${e},    ${n}] loss: ${x}`), undefined],
    [
      'the counter at the end',
      epochs((_, n, x) => `Loss: ${x} | Acc: 50.5% (${n * 9}/${n * 18}) ${n}/40 `, heading),
      200,
    ],
    ['a share', epochs((e, n, x) => `Train Epoch: ${e} [${n}/40 (${n * 2.5}%)]\tLoss: ${x}`), undefined],
    [
      'the counter last',
      epochs((_, n, x) => `loss: ${x}  [   ${n}/   40]`, { before: (e) => [`Epoch ${e}`, '-----'] }),
      undefined,
    ],
    [
      'the name last',
      epochs((e, n, x) => `| epoch   ${e} |    ${n}/   40 batches | lr 5.00 | ms/batch 31.2 | loss  ${x} | ppl 20.1`),
      undefined,
    ],
    [
      'a range of batches',
      epochs(
        (e, n, x) =>
          `[node] 2026-01-02 10:00:00,100 (trainer:732) INFO: ${e}epoch:train:${n - 9}-${n}batch: iter_time=0.001, loss=${x}`,
      ),
      undefined,
    ],
    ['the epoch on a line of its own', epochs((_, n, x) => `batch ${n}/40 loss ${x}`, heading), 200],
    [
      'a summary after each epoch',
      epochs((e, n, x) => `epoch ${e}/5 step ${n}/40 loss ${x}`, { after: (e) => `epoch ${e} loss 1.${e}` }),
      200,
    ],
    [
      'a validation in the same words',
      epochs((e, n, x) => `Epoch ${e}/5 [${n}/40] loss ${x}`, {
        after: (e) => range(8).map((n) => `Epoch ${e}/5 [${n}/8] loss 0.${e}${n}`),
      }),
      200,
    ],
    [
      'a validation announced on the line before',
      epochs((_, n, x) => `batch ${n} loss ${x}`, {
        before: (e) => [`Epoch ${e}`, 'Training...'],
        after: (e) => ['Validating...', ...range(2, 10, 10).map((n) => `batch ${n} loss 0.${e}${n}`)],
      }),
      undefined,
    ],
    [
      'a bar',
      epochs((e, n, x) => bar(`Epoch ${e}/5:`, n, 40, `, loss=${x}`), {
        after: () => bar('Validation:', 5, 5, ', loss=0.5'),
      }),
      200,
    ],
    [
      'a bar below a bar of epochs',
      epochs((_, n, x) => `${bar('', n, 40, `, loss=${x}`)}\x1b[A`, { before: (e) => bar('Epochs:', e - 1, 5) }),
      200,
    ],
  ])('%s', async (_, lines, total) => {
    const log = await learn(lines);
    expect([log.losses, log.total]).toEqual([lossesAt(range(12, 10, 10)), total]);
  });

  test('unless it goes on rising', async () => {
    const log = await learn(epochs((e, n, x) => `epoch ${e} step ${40 * (e - 1) + n} loss ${x}`));
    expect(log.losses).toEqual(lossesAt(range(12, 10, 10)));
  });
});

describe('with only an epoch, that is the step', () => {
  test.each([
    ['one line', (e, x) => `Epoch ${e}/9 loss ${x} val_loss 0.${e}`, 9],
    [
      'a line for each split',
      (e, x) => [`Epoch ${e}/9`, '-----', `train Loss: ${x} Acc: 0.${e}`, `val Loss: 0.${e} Acc: 0.5`],
      9,
    ],
    [
      'splits announced on the line before',
      (e, x) => [`Epoch ${e}`, 'train', `Loss: ${x}`, 'valid', `Loss: 0.${e}`],
      undefined,
    ],
    ['a name and its value apart', (e, x) => `Epoch: 000${e} cost= ${x}`, undefined],
  ])('%s', async (_, print, total) => {
    const log = await learn(range(4).flatMap((epoch) => print(epoch, lossAt(epoch))));
    expect([log.losses, log.total, log.facts.stepUnit]).toEqual([lossesAt(range(4)), total, 'epoch']);
  });

  test('columns under a header', async () => {
    const log = await learn([
      ...PREAMBLE,
      'epoch     train_loss  valid_loss  time',
      ...range(4).map((e) => `${e}         ${lossAt(e)}    0.${e}    00:12`),
    ]);
    expect(log.losses).toEqual(lossesAt(range(4)));
  });
});

test('with nothing that counts, lines are numbered and give no progress', async () => {
  const { losses, facts } = await learn(range(4).map((n) => `loss: ${lossAt(n)}`));
  expect([losses, facts.step, facts.guessedSteps]).toEqual([lossesAt(range(4)), undefined, 'counted']);
});

test('a rounded step that stands still is no new epoch', async () => {
  const { facts } = await learn(
    ['400', '800', '1K', '1K', '2K'].map((n, at) => `step:${n} ep:${at + 1} loss:0.${9 - at}`),
  );
  expect(facts.step).toBe(2000);
});

test('scores named only by their split are not taken for losses', async () => {
  const { facts, tags } = await learn(range(4).map((e) => `Epoch: ${e}, Train: 0.${e}1, Val: 0.${e}2, Test: 0.${e}3`));
  expect([facts.lossTag, tags]).toEqual([undefined, []]);
});

test('a job is found after thousands of lines that are all different', async () => {
  const noise = range(6000).map(
    (n) => `train/${n.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit])}.jpg size 12`,
  );
  expect((await learn([...noise, ...steps((n, x) => `step ${n} loss ${x}`)])).losses).toEqual(
    lossesAt(range(6, 10, 10)),
  );
});

test('a loss may be below zero, or nan', async () => {
  const { losses } = await learn(['step 1 loss -1.5', 'step 2 loss nan', 'step 3 loss inf']);
  expect(losses.map(([, value]) => value)).toEqual([-1.5, Number.NaN, Infinity]);
});

test('a bar that is drawn twice a step gives each loss once', async () => {
  const drawings = range(5).flatMap((n) => [
    bar('', n - 1, 9, `, loss=${lossAt(n)}`),
    bar('', n, 9, `, loss=${lossAt(n)}`),
  ]);
  const { losses, total } = await learn(drawings);
  expect([losses.map(([, value]) => value), total]).toEqual([range(5).map((n) => Number(lossAt(n))), 9]);
});

test('the last attempt is the current one, and an old crash is history', async () => {
  const attempt = steps((n, x) => `step ${n}/500 loss ${x}`);
  const { losses, facts } = await learn([...attempt, ...traceback('ValueError: no'), ...attempt.slice(1, 3)]);
  expect([losses, facts.step, facts.outcome]).toEqual([lossesAt([10, 20, 30]), 30, undefined]);
});

test('a remark on the best loss so far is no series', async () => {
  const remark = (e) => `Validation loss decreased (0.${e + 1} --> 0.${e}).  Saving model with val loss 0.${e}`;
  const { tags } = await learn(range(4).flatMap((e) => [`Epoch ${e} loss ${lossAt(e)} val loss 0.${e}`, remark(e)]));
  expect(tags).toEqual(['loss', 'val loss']);
});

test.each([
  [
    'settings that each rank prints',
    range(8).flatMap(() => ['LOSS_WEIGHT: 1.0', 'Loss: MSE', 'aux_loss: 0.4', 'epochs: 10']),
  ],
  [
    'the settings of a sweep',
    range(8).map((n) => `Namespace(batch_size=32, epochs=10, loss_weight=0.${n}, lr=0.1, seed=${n})`),
  ],
  ['test scores', range(8).map((n) => `Test: [${n}/40] Loss 0.7${n} psnr: inf`)],
  ['predictions', range(8).map((n) => `image ${n}/80 cat.jpg: 640x480 2 cats, 1${n}.2ms`)],
  ['a ping', range(8).map((n) => `${n} packets transmitted, ${n} received, ${n}.5% packet loss, time ${n}ms`)],
  ['an image build', range(8).map((n) => `Step ${n}/12 : RUN pip install numpy==1.${n}`)],
  ['source code', range(8).map((n) => `    loss = 0.${n} * criterion(out[${n}], y)`)],
])('%s are no training', async (_, lines) => {
  expect((await readLog(lines)).tags).toEqual([]);
});

test('a total may be quoted, or follow a tab', async () => {
  for (const setting of ['- max_epochs: "8"', 'epochs      \t8']) {
    expect((await learn([setting, ...range(3).map((n) => `Epoch ${n}: loss ${lossAt(n)}`)])).total).toBe(8);
  }
});

test('a resumed log whose batches count from 0 counts its epochs from 0', async () => {
  const { losses } = await learn([0, 10, 20].map((n) => `Epoch: [13]  [${n}/100]  loss: ${lossAt(n)}`));
  expect(losses.map(([step]) => step)).toEqual([1300, 1310, 1320]);
});

test("a bar with another name is another training, not the first one's next epoch", async () => {
  const run = (name, to) => range(to).map((n) => bar(name, n, 5, `, loss=${lossAt(n)}`));
  expect((await learn([...run('train small', 5), ...run('train large', 2)])).facts.step).toBe(2);
});

test.each([
  ['| 1.5s', { 'time (s)': 1.5 }],
  [', 1m 3s', { 'time (s)': 63 }],
  ['- 1.5s', { 'time (s)': 1.5 }],
  ['1.5s', { 'val/time (s)': 1.5 }],
  ['| took 9s | test loss 0.7 | 1.5s', { 'took (s)': 9, 'test/time (s)': 1.5 }],
])("a bare duration after a separator is the whole line's, unless it has one: %s", async (end, times) => {
  const log = await readLog(
    range(3).map((n) => `Epoch ${n}/9 | train loss ${lossAt(n)} | val loss 0.5 acc 52% ${end}`),
  );
  const tags = log.tags.filter((tag) => tag.endsWith('(s)'));
  expect(Object.fromEntries(tags.map((tag) => [tag, log.points(tag)[0][1]]))).toEqual(times);
});
