import { describe, expect, test } from 'vitest';
import { read } from './reading.ts';

const csv = (text) => read('metrics.csv', text);

describe('a table as people save it reads as the clean one', () => {
  test.each(
    Object.entries({
      semicolons: 'step;loss\n1000;2.5\n2000;1.125\n',
      tabs: 'step\tloss\n1000\t2.5\n2000\t1.125\n',
      'decimal commas': 'step;loss\n1000;2,5\n2000;1,125\n',
      'quoted decimal commas': 'step,loss\n1000,"2,5"\n2000,"1,125"\n',
      'thousands commas': 'step,loss\n"1,000",2.5\n"2,000",1.125\n',
      'thousands points': 'step;loss\n1.000;2,5\n2.000;1,125\n',
      'thousands spaces': 'step;loss\n1\u00a0000;2,5\n2 000;1,125\n',
      'padding, quotes and case': '  "STEP" ,  loss \n 1000 ,  2.5 \n"2000","1.125"\n',
      titles: 'sep=,\nLoss per step\nTraining loss, run 3\nEpochs,10\nSeed,42\n\nstep,loss\n1000,2.5\n2000,1.125\n',
      comments: '# step, loss\nstep,loss\n# loss per step\n1000,2.5\n# step, lr changed, 3\n2000,1.125\n',
      'units and rules': 'step,loss\n-,nats\n1000,2.5\n,\n  \n2000,1.125\n',
      'a pandas index': ',step,loss\n0,1000,2.5\n1,2000,1.125\n',
      'another header': 'step,loss\n1000,2.5\nloss;step\n1.125;2000\n',
      'quoted line breaks': 'step,"my\nnote",loss\n1000,"a,\n\n""b""\nc",2.5\n2000,27" screen,1.125\n',
      "NumPy's savetxt": '# step loss\n1.000e+03 2.500e+00\n2.000e+03 1.125e+00\n',
      Markdown: '| step | loss |\n|---|---|\n| 1000 | 2.5 |\n| 2000 | 1.125 |\n',
      tensors: `step,loss\n1000,"tensor(2.5, device='cuda:0')"\n2000,np.float32(1.125)\n`,
      'missing values': 'step,loss\n1,NA\n2,n/a\n1000,2.5\n1001,None\n1002,-\n2000,1.125\n',
      'empty cells left off': 'step,loss,val_loss\n1000,2.5\n2000,1.125,,\n',
    }),
  )('%s', async (_, text) => {
    const { series, problems } = await csv(text);
    expect({ series, problems }).toEqual({ series: { loss: '1000=2.5 2000=1.125' }, problems: [] });
  });
});

describe('what cannot be read is named, and the rest is kept', () => {
  test.each([
    ['step,loss\n1,2\n2,3,4\n3,5\n', '1=2 3=5', /^line 3: "2,3,4" has 3 cells under a header of 2/],
    ['step,loss,lr\n1,2,1\n2,2,1\n3,2,1\n4,1\n5,2,1\n', '1=2 2=2 3=2 5=2', /^line 5: "4,1" has 2 cells/],
    ['step,loss\r\n\r\n1,2\r\n2,#DIV/0!\r\n', '1=2', /^line 4: "#DIV\/0!" in "loss" is not a number/],
    ['step,loss\r1,about 2\r2,3\r3,4\r', '2=3 3=4', /^line 2: "about 2" in "loss" is not a number/],
    ['step,loss\n1,2\nmean,2\n', '1=2', /^line 3: "mean" in "step" is no step/],
    ['step,loss\n1,2\n,2\n', '1=2', /^line 3: "step" is empty/],
    ['step,loss,note\n1,2,"oops\n2,3,\n', '2=3', /^line 2: a quote is never closed/],
    ['step,loss,loss\n1,2,3\n', '1=2', /shown as "loss.1"/],
    ['step;loss\n1;3\n2;2,125\n3;1,875\n', '1=3', /^line 3: "2,125" in "loss" may have a decimal mark or a thousands/],
    ['step;loss\n1;2.125\n2;0,5\n', '1=2.125 2=0.5', /^line 3: .*"2.125" above may have meant thousands/],
  ])('%j', async (text, loss, problem) => {
    const { series, problems } = await csv(text);
    expect(series.loss).toBe(loss);
    expect(problems).toEqual([expect.stringMatching(problem)]);
  });
});

test('a later row settles what an earlier one meant', async () => {
  expect((await csv('step;loss\n1;2,125\n2;0,5\n')).series).toEqual({ loss: '1=2.125 2=0.5' });
  expect((await csv('step;loss\n1;2,125\n2;0.5\n')).series).toEqual({ loss: '1=2125 2=0.5' });
});

test('rows do not wait for ever on a cell in doubt', async () => {
  const rows = Array.from({ length: 1100 }, (_, step) => `${step};${step === 0 ? '2,125' : 7};1\n`);
  const { stats, problems } = await csv(`step;loss;lr\n${rows.join('')}`);
  expect(Object.fromEntries(stats.runs[0].metrics.map(({ tag, count }) => [tag, count]))).toEqual({
    loss: 1099,
    lr: 1100,
  });
  expect(problems).toEqual([expect.stringMatching(/^line 2: "2,125".* skipped$/)]);
});

test('a last row without its newline is held back with a note', async () => {
  const { series, problems, file } = await csv('step,loss\n1,2.5\n2,1.1');
  expect({ series, problems }).toEqual({ series: { loss: '1=2.5' }, problems: [] });
  expect(file.note.message).toMatch(/held back/);
});

describe('the axis', () => {
  test.each([
    ['epoch,loss\n0,2\n', { loss: '0=2' }],
    ['epoch,Global_Step,loss\n0,50,2\n', { epoch: '50=0', loss: '50=2' }],
    ['global_step,step,loss\n7,50,2\n', { global_step: '50=7', loss: '50=2' }],
    ['loss,accuracy\n2,0.5\n1,0.75\n', { loss: '1=2 2=1', accuracy: '1=0.5 2=0.75' }],
    ['epoch,loss\n3/10,2\n', { loss: '3=2' }],
    ['step,epoch,loss,acc\n50,0,2,\n,0,,1\n', { epoch: '50=0 50=0', loss: '50=2', acc: '50=1' }],
    ['step,split,loss,f1\n1,train,2,\n1,val,3,0.5\n', { loss: '1=2', 'val/loss': '1=3', f1: '1=0.5' }],
  ])('%j', async (text, series) => expect((await csv(text)).series).toEqual(series));
});

describe('the time', () => {
  test.each(['1798170760', '1798170760000', '1798170760000000', '1798170760000000000', '2026-12-25T03:52:40Z'])(
    '%s',
    async (time) => {
      expect((await csv(`step, Wall Time ,loss\n1,${time},2\n`)).walls).toEqual({ loss: [1798170760] });
    },
  );

  test("Ultralytics' elapsed seconds are a series", async () => {
    const { series, walls } = await csv('epoch,time,train/box_loss\n1,12.5,2\n');
    expect(series.time).toBe('1=12.5');
    expect(walls['train/box_loss']).toEqual([Number.NaN]);
  });

  test('a date that can be read in two ways is unknown until the file shows its order', async () => {
    const days = ['01/02', '13/02', '01/03'].map((day, step) => `${step},${day}/2026 10:00Z,2\n`);
    const { walls, problems } = await csv(`step,date,loss\n${days.join('')}`);
    expect(walls.loss).toEqual([Number.NaN, Date.UTC(2026, 1, 13, 10) / 1000, Date.UTC(2026, 2, 1, 10) / 1000]);
    expect(problems).toEqual([expect.stringMatching(/^line 2: "01\/02\/2026 10:00Z" may have its day or its month/)]);
  });
});

describe('long tables', () => {
  test('each tag is a series', async () => {
    expect((await csv('step,tag,value\n1,loss,2\n1,lr,0.5\n2,loss,nan\n')).series).toEqual({
      loss: '1=2 2=NaN',
      lr: '1=0.5',
    });
  });

  test('an export keeps its runs and sources apart', async () => {
    const rows = ["a,x,'=loss,1,2,", 'a,x,lr,1,3,', 'a,y,lr,1,4,', '007,x,lr,1,5,'];
    const { stats } = await csv(`run,source,tag,step,value,wall_time\n${rows.join('\n')}\n`);
    const found = stats.runs.flatMap(({ name, metrics }) => metrics.map(({ tag, last }) => `${name} ${tag} ${last}`));
    expect(found.sort()).toEqual(['007 lr 5', 'a =loss 2', 'a lr (y) 4', 'a lr 3']);
  });

  test("TensorBoard's download is named by its file", async () => {
    const { series } = await read('run-train-tag-epoch_loss.csv', 'Wall time,Step,Value\n1798170760.5,1,2\n');
    expect(series).toEqual({ epoch_loss: '1=2' });
  });
});

test.each([
  ['iris.csv', 'sepal_length,sepal_width,species\n5.1,3.5,setosa\n4.9,3.0,setosa\n'],
  ['predictions.csv', 'id,label,prediction,loss\n1,0,1,0.5\n2,1,1,0.1\n'],
  ['results.csv', 'model,accuracy\nsmall,0.5\nlarge,0.7\n'],
  ['samples.csv', 'step,prompt,reward\n1,Say hello,0.5\n'],
  ['payments.csv', 'step,type,amount,payer\n1,CASH,9.5,C12\n1,DEBIT,3.5,C13\n'],
  ['slurm-1.out', 'Loading\nLoaded\nModel built\nWarming up\nStarting\nepoch,loss\n1,2\n2,1\n'],
  ['train.log', 'epoch,1,loss,0.5\nepoch,2,loss,0.4\n'],
  ['train.log', 'step 1 loss 3\nstep 2 loss 2\n'],
])('%s is not a table of metrics: %j', async (name, text) => {
  expect((await read(name, text)).format).not.toBe('csv');
});
