import { type Recorder, SPAN, tfjsCallback } from '../src/recorder/index.ts';
import { Random } from './random.ts';
import { ARM_COUNT, drawSpirals, FEATURE_COUNT } from './spirals.ts';
import type { Tfjs } from './tfjs-loading.ts';

const SEED = 1;
const BATCH_SIZE = 256;
const HIDDEN_UNITS = 64;
const LEARNING_RATE = 0.003;
const VALIDATION_EXAMPLES = 1024;
const MOST_STEPS_PER_EPOCH = 100;

/** Trains the spiral classifier with `model.fit`, for `totalSteps` rounded up to whole epochs. */
export function trainWithTfjs(tf: Tfjs, recorder: Recorder, totalSteps: number): Promise<unknown> {
  const random = new Random(SEED);
  const stepsPerEpoch = Math.min(totalSteps, MOST_STEPS_PER_EPOCH);
  const draw = (count: number) => {
    const { features, labels } = drawSpirals(count, random);
    return [tf.tensor2d(Float32Array.from(features), [count, FEATURE_COUNT]), tf.tensor1d(Float32Array.from(labels))];
  };
  recorder.settings({ learning_rate: LEARNING_RATE });
  return recorder.span(SPAN.application, () => {
    const { training, validationData } = recorder.phase('preprocessing', () =>
      recorder.span(SPAN.dataLoaderInit, () => ({
        training: draw(stepsPerEpoch * BATCH_SIZE),
        validationData: draw(VALIDATION_EXAMPLES),
      })),
    );
    const model = recorder.span(SPAN.modelInit, () => buildModel(tf));
    const epochs = Math.ceil(totalSteps / stepsPerEpoch);
    const config = { epochs, batchSize: BATCH_SIZE, validationData, verbose: 0, callbacks: tfjsCallback(recorder) };
    return recorder.phase('training', () => model.fit(training[0], training[1], config));
  });
}

function buildModel(tf: Tfjs) {
  const model = tf.sequential({
    layers: [
      tf.layers.dense({ inputShape: [FEATURE_COUNT], units: HIDDEN_UNITS, activation: 'tanh' }),
      tf.layers.dense({ units: HIDDEN_UNITS, activation: 'tanh' }),
      tf.layers.dense({ units: ARM_COUNT, activation: 'softmax' }),
    ],
  });
  model.compile({
    optimizer: tf.train.adam(LEARNING_RATE),
    loss: 'sparseCategoricalCrossentropy',
    metrics: ['accuracy'],
  });
  return model;
}
