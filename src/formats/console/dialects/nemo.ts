import type { Dialect } from './dialect.ts';
import { pipedFields } from './piped-fields.ts';

export const nemo: Dialect = {
  name: 'NeMo 2',
  prefilter: /Training epoch \d/,
  rules: [
    {
      metrics: /Training epoch \d{1,9}, iteration (?<step>\d{1,15})\/(?<total>\d{1,15}) \|/,
      fields: (text) => pipedFields(text.split('|')),
      clocks: ['prefix'],
      globalStepField: 'global_step',
    },
  ],
  samples: [
    {
      lines: ['Training epoch 0, iteration 5/9 | lr: 0.0006 | global_step: 5 | reduced_train_loss: 7.918'],
      points: { reduced_train_loss: [[5, 7.918]] },
      step: 6,
      totalSteps: 10,
    },
  ],
};
