// Finds the peers in the Python that TRAINWATCH_TEST_PYTHON names.
import { spawnSync } from 'node:child_process';
import { dirname, join } from 'node:path';

export const PYTHON = process.env.TRAINWATCH_TEST_PYTHON ?? 'python3';

/** Keeps W&B off the network. */
export const OFFLINE = { WANDB_MODE: 'offline', WANDB_ERROR_REPORTING: 'false' };

const PACKAGES = { wandb: 'wandb', pandas: 'pandas', torch: 'pytorch-cpu', tensorboard: 'tensorboard' };

/** Says what is missing and how to get it. */
export function hasModules(...modules) {
  const isThere = (module) =>
    spawnSync(PYTHON, ['-c', `import importlib.util as u; exit(not u.find_spec("${module}"))`]).status === 0;
  const missing = modules.filter((module) => !isThere(module));
  const install = `micromamba create -n peers -c conda-forge ${Object.values(PACKAGES).join(' ')}`;
  if (missing.length > 0)
    console.log(`  Missing: ${missing.join(', ')}. Run \`${install}\`, and set TRAINWATCH_TEST_PYTHON to its Python.`);
  return missing.length === 0;
}

export const leetCommand = (path) => [
  PYTHON.includes('/') ? join(dirname(PYTHON), 'wandb') : 'wandb',
  'beta',
  'leet',
  path,
];
