// Preloaded into each process of the soak. On a signal it collects garbage and leaves its heap's size in a file.
require('node:v8').setFlagsFromString('--expose-gc');
const collect = require('node:vm').runInNewContext('gc');

process.on('SIGUSR2', () => {
  collect();
  collect();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  require('node:fs').writeFileSync(`heap-${process.pid}`, String(heapUsed + arrayBuffers));
});
