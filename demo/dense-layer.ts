import type { Random } from './random.ts';

export interface Parameter {
  values: Float64Array;
  gradients: Float64Array;
}

/** A fully connected layer over a batch stored row by row. */
export class DenseLayer {
  /** One row of `inputSize` weights per output. */
  readonly weights: Parameter;
  readonly biases: Parameter;

  constructor(
    private readonly inputSize: number,
    private readonly outputSize: number,
    random: Random,
  ) {
    const weightCount = inputSize * outputSize;
    const values = Float64Array.from({ length: weightCount }, () => random.normal() / Math.sqrt(inputSize));
    this.weights = { values, gradients: new Float64Array(weightCount) };
    this.biases = { values: new Float64Array(outputSize), gradients: new Float64Array(outputSize) };
  }

  forward(inputs: Float64Array): Float64Array {
    const { inputSize, outputSize } = this;
    const weights = this.weights.values;
    const rowCount = inputs.length / inputSize;
    const outputs = new Float64Array(rowCount * outputSize);
    for (let row = 0; row < rowCount; row++) {
      for (let unit = 0; unit < outputSize; unit++) {
        let sum = this.biases.values[unit]!;
        for (let i = 0; i < inputSize; i++) sum += weights[unit * inputSize + i]! * inputs[row * inputSize + i]!;
        outputs[row * outputSize + unit] = sum;
      }
    }
    return outputs;
  }

  /** Adds to the parameters' gradients and returns those of the inputs. */
  backward(inputs: Float64Array, outputGradients: Float64Array): Float64Array {
    const { inputSize, outputSize } = this;
    const { values: weights, gradients: weightGradients } = this.weights;
    const rowCount = inputs.length / inputSize;
    const inputGradients = new Float64Array(inputs.length);
    for (let row = 0; row < rowCount; row++) {
      for (let unit = 0; unit < outputSize; unit++) {
        const gradient = outputGradients[row * outputSize + unit]!;
        this.biases.gradients[unit]! += gradient;
        for (let i = 0; i < inputSize; i++) {
          weightGradients[unit * inputSize + i]! += gradient * inputs[row * inputSize + i]!;
          inputGradients[row * inputSize + i]! += gradient * weights[unit * inputSize + i]!;
        }
      }
    }
    return inputGradients;
  }
}
