import { describe, expect, test } from 'vitest';
import { expectSameWhereverSplit } from '../../support/format-properties.ts';
import { read } from './reading.ts';

/** Rows are parted by spaces. */
const asCsv = (header, rows) => `${header}\n${rows.replaceAll(' ', '\n')}\n`;

function asJsonLines(header, rows) {
  const names = header.split(',');
  const entries = (row) =>
    row.split(',').flatMap((cell, at) => (cell ? [[names[at], Number.isNaN(Number(cell)) ? cell : Number(cell)]] : []));
  return rows.replace(/\S+ ?/g, (row) => `${JSON.stringify(Object.fromEntries(entries(row.trim())))}\n`);
}

describe.each([
  ['m.csv', asCsv],
  ['m.jsonl', asJsonLines],
])('%s', (name, write) => {
  const seriesOf = async (header, rows) => (await read(name, write(header, rows))).series;

  describe.each(['batch', 'step', 'iter', 'it', 'batch_idx'])('with a %s that starts again each epoch', (counter) => {
    const header = `epoch,${counter},loss,val_loss`;

    test.each([
      ['from 1', '1,1,9, 1,2,8, 1,,,5 2,1,7, 2,2,6, 2,,,4', { loss: '1=9 2=8 3=7 4=6', val_loss: '2=5 4=4' }],
      ['from 0', '0,0,9, 0,1,8, 1,0,7, 1,1,6, 2,0,5,', { loss: '0=9 1=8 2=7 3=6 4=5' }],
      ['in tens', '1,10,9, 1,20,8, 2,10,7,', { loss: '10=9 20=8 30=7', epoch: '10=1 20=1 30=2' }],
      ['resumed', '1,1,9, 1,2,8, 2,1,0, 2,2,0, 3,1,0, 2,1,7, 2,2,6, 3,1,5,', { loss: '1=9 2=8 3=7 4=6 5=5' }],
      ['resumed within an epoch', '1,1,9, 1,2,8, 2,1,7, 2,2,0, 2,3,0, 2,2,6,', { loss: '1=9 2=8 3=7 4=6' }],
    ])('%s', async (_, rows, series) => expect(await seriesOf(header, rows)).toMatchObject(series));

    test("an evaluation's own batches go at the last step", async () => {
      const rows = '1,1,train,9 1,2,train,8 1,1,val,5 1,2,val,4 1,3,val,3 2,1,train,7 2,2,train,6 2,1,val,2';
      const series = await seriesOf(`epoch,${counter},phase,loss`, rows);
      expect(series).toMatchObject({ loss: '1=9 2=8 3=7 4=6', 'val/loss': '2=5 2=4 2=3 4=2' });
    });

    test('each rank keeps its own place', async () => {
      const rows = '1,1,0,9 1,1,1,5 1,2,0,8 2,1,0,7 1,2,1,4 2,2,0,6 2,1,1,3';
      const series = await seriesOf(`epoch,${counter},rank,loss`, rows);
      expect(series).toMatchObject({ loss: '1=9 2=8 3=7 4=6', 'loss (rank 1)': '1=5 2=4 3=3' });
    });

    test("an epoch's length is not the total", async () => {
      const { series, file } = await read(name, write(header, '1/9,1/2,9, 1/9,2/2,8, 2/9,1/2,7,'));
      expect([series.loss, file.knownFacts.totalSteps, file.knownFacts.stepUnit]).toEqual([
        '1=9 2=8 3=7',
        undefined,
        undefined,
      ]);
    });
  });

  test.each([
    ['a step that goes on', 'epoch,step,loss', '1,1,9 1,2,8 2,3,7', '1=9 2=8 3=7'],
    ['a resume in a new epoch', 'epoch,step,loss', '1,1,9 1,2,8 1,3,0 1,4,0 2,3,7', '1=9 2=8 3=7'],
    ['a global step', 'epoch,global_step,loss', '1,1,9 1,2,8 2,1,7', '1=9 2=8 1=7'],
    ['a batch size', 'epoch,batch,loss', '1,32,9 2,64,8 3,64,7', '1=9 2=8 3=7'],
    ['two batch sizes', 'epoch,phase,batch,loss', '1,train,32,9 1,val,64,5 2,train,32,8', '1=9 2=8'],
  ])('%s is left as it is', async (_, header, rows, loss) => expect((await seriesOf(header, rows)).loss).toBe(loss));

  test('the first rows are placed again, and their damage is reported once', async () => {
    const contents = write('epoch,batch,loss,acc,val_loss', '0,,,,5 1,10,9,1x, 1,20,8,2, 2,10,7,3,');
    const { series, problems } = await read(name, contents);
    expect(series).toMatchObject({ val_loss: '0=5', loss: '10=9 20=8 30=7' });
    expect([series.batch, problems.length]).toEqual([undefined, 1]);
    await expectSameWhereverSplit(name, contents);
  });
});
