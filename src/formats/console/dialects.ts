import type { Dialect } from './dialect.ts';
import { hfTrainer } from './hf-trainer.ts';
import { megatron } from './megatron.ts';
import { nemo } from './nemo.ts';
import { torchtitan } from './torchtitan.ts';

export const DIALECTS: readonly Dialect[] = [hfTrainer, megatron, nemo, torchtitan];
