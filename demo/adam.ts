import type { Parameter } from './dense-layer.ts';

const MEAN_DECAY = 0.9;
const SQUARE_DECAY = 0.999;
const EPSILON = 1e-8;

/** The Adam optimizer, with its usual constants. */
export class Adam {
  private readonly slots: (Parameter & { means: Float64Array; squares: Float64Array })[];
  private updateCount = 0;

  constructor(parameters: readonly Parameter[]) {
    this.slots = parameters.map((parameter) => ({
      ...parameter,
      means: new Float64Array(parameter.values.length),
      squares: new Float64Array(parameter.values.length),
    }));
  }

  update(learningRate: number): void {
    this.updateCount++;
    // Both running averages start at zero, which would shrink them early on.
    const meanCorrection = 1 - MEAN_DECAY ** this.updateCount;
    const squareCorrection = 1 - SQUARE_DECAY ** this.updateCount;
    for (const { values, gradients, means, squares } of this.slots) {
      gradients.forEach((gradient, i) => {
        means[i] = MEAN_DECAY * means[i]! + (1 - MEAN_DECAY) * gradient;
        squares[i] = SQUARE_DECAY * squares[i]! + (1 - SQUARE_DECAY) * gradient * gradient;
        values[i]! -= (learningRate * means[i]) / meanCorrection / (Math.sqrt(squares[i] / squareCorrection) + EPSILON);
      });
    }
  }
}
