import type { Format } from '../../model/format.ts';
import { mlflowDatabase } from './mlflow/database.ts';
import { mlflowMetric } from './mlflow/metric-file.ts';
import { mlflowMeta, mlflowValue } from './mlflow/run-files.ts';
import { wandb } from './wandb/format.ts';

export const trackerFormats: readonly Format[] = [
  wandb,
  mlflowValue,
  mlflowMetric,
  mlflowMeta,
  mlflowDatabase(() => performance.now()),
];
