// The names that frameworks give to the few settings we act on.
import type { SettingValue } from '../model/sink.ts';

/** Best first. */
const NAMES = {
  totalSteps:
    'total_steps max_steps train_iters train_iterations_target max_train_steps num_train_steps num_training_steps ' +
    'total_train_steps train_steps training.steps max_iters max_iterations total_iters total_timesteps',
} as const;

export type KnownSetting = keyof typeof NAMES;

/** Where a training's own settings are kept. `scheduler.max_steps` or `env.max_steps` would be something else. */
const SECTIONS = ['', 'trainer.', 'train.', 'training.', 'args.', 'config.', 'data.', 'model.', 'dataset.'];

/** Frameworks write -1 or 0 for "not set". */
export function positiveSetting(settings: ReadonlyMap<string, SettingValue>, which: KnownSetting): number | undefined {
  for (const name of NAMES[which].split(' ')) {
    for (const section of SECTIONS) {
      const value = settings.get(section + name);
      const number = typeof value === 'string' ? Number(value) : value;
      if (typeof number === 'number' && number > 0 && Number.isFinite(number)) return number;
    }
  }
  return undefined;
}
