export const PEAK_LEARNING_RATE = 0.004;
const FINAL_LEARNING_RATE = PEAK_LEARNING_RATE / 50;
const MAX_WARMUP_STEPS = 40;

/** A linear warmup, then a cosine decay. Steps count from 1. */
export function learningRateAt(step: number, totalSteps: number): number {
  const warmupSteps = Math.min(MAX_WARMUP_STEPS, Math.ceil(totalSteps / 10));
  if (step <= warmupSteps) return (PEAK_LEARNING_RATE * step) / warmupSteps;
  const progress = (step - warmupSteps) / (totalSteps - warmupSteps);
  return FINAL_LEARNING_RATE + ((PEAK_LEARNING_RATE - FINAL_LEARNING_RATE) * (1 + Math.cos(Math.PI * progress))) / 2;
}
