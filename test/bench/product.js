import { fileURLToPath } from 'node:url';

export const BIN = fileURLToPath(new URL('../../bin/trainwatch.js', import.meta.url));
