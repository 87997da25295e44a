import { fileURLToPath } from 'node:url';

declare const TRAINWATCH_VERSION: string;

/** Holds the `trainwatch` package, and the sitecustomize that switches it on. */
export const PYTHON_FOLDER = fileURLToPath(new URL('./python', import.meta.url));

export const WHEEL = `${PYTHON_FOLDER}/trainwatch-${TRAINWATCH_VERSION}-py3-none-any.whl`;
