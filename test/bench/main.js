// `npm run bench [-- CASE...]`. Each file in cases/ is a case: it exports `run(folder)`, which prints its figures.
import { mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { killProcessesIn } from '../support/processes.js';

const known = readdirSync(new URL('cases', import.meta.url)).map((file) => basename(file, '.js'));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : known;
if (!chosen.every((name) => known.includes(name))) {
  console.error(`The cases are: ${known.join(', ')}`);
  process.exit(2);
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'trainwatch-bench-')));
process.on('exit', () => {
  killProcessesIn(scratch);
  rmSync(scratch, { recursive: true, force: true });
});
process.on('SIGINT', () => process.exit(130));

console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}`);
for (const name of chosen) {
  console.log(`\n${name} (load average ${loadavg()[0].toFixed(1)})`);
  const { run } = await import(`./cases/${name}.js`);
  await run(mkdtempSync(join(scratch, `${name}-`)));
}
