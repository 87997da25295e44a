import { SPAN } from '../src/model/span-names.ts';
import type { Recorder } from '../src/recorder/recorder.ts';
import { Adam } from './adam.ts';
import { saveCheckpoint } from './checkpoint.ts';
import { crossEntropy } from './cross-entropy.ts';
import { DataLoader } from './data-loader.ts';
import { learningRateAt, PEAK_LEARNING_RATE } from './learning-rate.ts';
import { Mlp } from './mlp.ts';
import { type PacedSpan, STAND_IN_WAIT_MS, type Wait } from './pacing.ts';
import { Random } from './random.ts';
import { ARM_COUNT, drawSpirals, type Examples, FEATURE_COUNT } from './spirals.ts';

const SEED = 1;
const BATCH_SIZE = 256;
const LAYER_WIDTHS = [FEATURE_COUNT, 24, 24, ARM_COUNT];
const VALIDATION_BATCHES = 8;
const VALIDATE_EVERY_STEPS = 50;
const CHECKPOINT_EVERY_STEPS = 200;

export interface JobOptions {
  logdir: string;
  totalSteps: number;
  wait: Wait;
}

/** Trains the spiral classifier, recording every part under its standard span name. */
export function train(recorder: Recorder, options: JobOptions): Promise<void> {
  recorder.settings({
    total_steps: options.totalSteps,
    batch_size: BATCH_SIZE,
    peak_learning_rate: PEAK_LEARNING_RATE,
    seed: SEED,
  });
  return recorder.span(SPAN.application, () => {
    const job = new TrainingJob(recorder, options);
    return recorder.span(SPAN.trainingLoop, () => job.loop());
  });
}

class TrainingJob {
  private readonly data: { loader: DataLoader; validationBatches: Examples[] };
  private readonly model: Mlp;
  private readonly optimizer: Adam;

  constructor(
    private readonly recorder: Recorder,
    private readonly options: JobOptions,
  ) {
    const random = new Random(SEED);
    this.data = recorder.span(SPAN.dataLoaderInit, () => ({
      loader: new DataLoader(BATCH_SIZE, random),
      validationBatches: Array.from({ length: VALIDATION_BATCHES }, () => drawSpirals(BATCH_SIZE, random)),
    }));
    this.model = recorder.span(SPAN.modelInit, () => new Mlp(LAYER_WIDTHS, random));
    this.optimizer = recorder.span(SPAN.optimizerInit, () => new Adam(this.model.parameters));
  }

  async loop(): Promise<void> {
    const { logdir, totalSteps } = this.options;
    for (let step = 1; step <= totalSteps; step++) {
      const isDue = (intervalSteps: number) => step % intervalSteps === 0 || step === totalSteps;
      await this.recorder.span(SPAN.trainingStep, () => this.trainStep(step), { step });
      if (isDue(VALIDATE_EVERY_STEPS)) await this.recorder.span(SPAN.validationLoop, () => this.validate(step));
      if (isDue(CHECKPOINT_EVERY_STEPS)) {
        await this.paced(SPAN.checkpointSaveSync, () => saveCheckpoint(logdir, step, this.model.parameters));
      }
    }
  }

  private async trainStep(step: number): Promise<void> {
    const { model, recorder } = this;
    const learningRate = learningRateAt(step, this.options.totalSteps);
    const batch = await this.paced(SPAN.dataLoading, () => this.data.loader.nextBatch());
    const { pass, loss, accuracy, logitGradients } = await this.paced(SPAN.forward, () => this.evaluate(batch));
    recorder.span(SPAN.zeroGrad, () => model.zeroGradients());
    await this.paced(SPAN.backward, () => model.backward(pass, logitGradients));
    await this.paced(SPAN.optimizerUpdate, () => this.optimizer.update(learningRate));
    recorder.scalars(step, {
      'train/loss': loss,
      'train/accuracy': accuracy,
      'train/grad_norm': model.gradientNorm(),
      'train/learning_rate': learningRate,
    });
  }

  private async validate(step: number): Promise<void> {
    let totalLoss = 0;
    let totalAccuracy = 0;
    for (const batch of this.data.validationBatches) {
      const { loss, accuracy } = await this.paced(SPAN.validationStep, () => this.evaluate(batch));
      totalLoss += loss;
      totalAccuracy += accuracy;
    }
    this.recorder.scalars(step, {
      'val/loss': totalLoss / VALIDATION_BATCHES,
      'val/accuracy': totalAccuracy / VALIDATION_BATCHES,
    });
  }

  private evaluate({ features, labels }: Examples) {
    const pass = this.model.forward(features);
    return { pass, ...crossEntropy(pass.logits, labels) };
  }

  private paced<T>(name: PacedSpan, work: () => T | Promise<T>): Promise<T> {
    return this.recorder.span(name, async () => {
      const result = await work();
      await this.options.wait(STAND_IN_WAIT_MS[name]);
      return result;
    });
  }
}
