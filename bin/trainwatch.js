#!/usr/bin/env node
const built = new URL('../dist/main.js', import.meta.url);

import(built.href).catch((/** @type {Error} */ error) => {
  console.error(`trainwatch: cannot start: ${error.message}\nIn a checkout, run "npm ci && npm run build" first.`);
  // Not Node's own 1, which scripts take for a failed check.
  process.exitCode = 70;
});
