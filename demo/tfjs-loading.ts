// Finds TensorFlow.js, an optional peer, beside trainwatch or in the current project.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import util from 'node:util';

const PACKAGE = '@tensorflow/tfjs-node-gpu';

/** The little of it that the demo uses. */
export interface Tfjs {
  tensor2d(values: Float32Array, shape: [number, number]): unknown;
  tensor1d(values: Float32Array): unknown;
  sequential(config: { layers: unknown[] }): {
    compile(config: object): void;
    fit(features: unknown, labels: unknown, config: object): Promise<unknown>;
  };
  layers: { dense(config: object): unknown };
  train: { adam(learningRate: number): unknown };
}

export function loadTfjs(): Tfjs {
  const places = [import.meta.url, join(process.cwd(), 'package.json')].map((place) => createRequire(place));
  const load = places.find(canFindPackage);
  if (!load) {
    throw new Error(
      `--tfjs needs ${PACKAGE}. Add it with "npm install ${PACKAGE}" here, or with -g beside a global trainwatch`,
    );
  }
  // Version 4.22 calls these two, which Node 23 and later no longer have.
  Object.assign(util, {
    isArray: Array.isArray,
    isNullOrUndefined: (value: unknown) => value === null || value === undefined,
  });
  try {
    return load(PACKAGE);
  } catch (error) {
    const cause = String((error as Error).message).split('\n')[0];
    throw new Error(
      `${PACKAGE} is there but does not load. Try "npm rebuild ${PACKAGE} --build-addon-from-source" (${cause})`,
    );
  }
}

function canFindPackage(load: NodeJS.Require): boolean {
  try {
    return Boolean(load.resolve(PACKAGE));
  } catch {
    return false;
  }
}
