// Tags whose meaning depends on which other tags the run has.
import type { TagMeaning } from './tags.ts';
import { spellOut } from './words.ts';

interface Refinement {
  tag: string;
  beside: string;
  meaning: Partial<TagMeaning>;
}

const REFINEMENTS: readonly Refinement[] = [
  // Megatron-LM's event files.
  { tag: 'throughput', beside: 'lm loss', meaning: { role: 'tflops', isPerGpu: true } },
  // And its console's validation line.
  { tag: 'lm loss value', beside: 'lm loss', meaning: { isEvaluation: true } },
  { tag: 'lm loss PPL', beside: 'lm loss', meaning: { isEvaluation: true } },
  // torchtitan's console.
  { tag: 'memory', beside: 'tps', meaning: { unitBytes: 2 ** 30 } },
  // The Hugging Face Trainer's mean over the whole run, where Lightning users mean the current loss.
  { tag: 'train_loss', beside: 'train_runtime', meaning: { role: 'bookkeeping' } },
];

export function refine(tag: string, meaning: TagMeaning, tagsBeside: ReadonlySet<string>): TagMeaning {
  const refinement = REFINEMENTS.find((row) => row.tag === tag && tagsBeside.has(row.beside));
  return refinement ? { ...meaning, ...refinement.meaning } : meaning;
}

const OF_RL_OR_GAN =
  /\b(rewards?|rew|episodic|rollout|policy|actor|critic|td|value loss|q loss|disc|discriminator|adversarial|gan|[dg] loss|loss [dg])\b/;

/** In reinforcement learning and in GANs, a loss that jumps or rises says nothing about health. */
export function marksMovingTarget(tag: string): boolean {
  return OF_RL_OR_GAN.test(spellOut(tag));
}
