// The report's config as far as a job's settings give it. A value of the wrong type is left unknown.
import {
  CONFIG_FIELDS,
  CONFIG_NAMES,
  type Config,
  type ConfigName,
  type ConfigValue,
  type FieldType,
  type Framework,
  OTHER_PREFIXES,
} from '../../conventions/cloudai.ts';
import type { SettingsMap } from '../../conventions/settings.ts';
import type { SettingValue } from '../../model/sink.ts';

export function frameworkConfig(settings: SettingsMap, { prefixes, keys }: Framework): Config {
  return configOf((name) => {
    const { type, section, key } = CONFIG_FIELDS[name];
    const prefix = section && prefixes[section];
    return prefix === undefined ? undefined : typed(settings.get(prefix + (keys?.[name] ?? key ?? name)), type);
  });
}

export function plainConfig(settings: SettingsMap): Config {
  return configOf((name) => {
    const { type, section, key, aliases } = CONFIG_FIELDS[name];
    const keys = [...(section ? [name, key ?? name] : []), ...(aliases?.split(' ') ?? [])];
    return keys
      .flatMap((each) => OTHER_PREFIXES.map((prefix) => typed(settings.get(prefix + each), type)))
      .find((value) => value !== undefined && value !== 0 && value !== '');
  });
}

function configOf(read: (name: ConfigName) => ConfigValue | undefined): Config {
  return Object.fromEntries(CONFIG_NAMES.map((name) => [name, read(name)]).filter(([, value]) => value !== undefined));
}

/** MLflow keeps every value as Python's text for it, and TensorBoard's hparams may hold a flag as a number. */
function typed(value: SettingValue | undefined, type: FieldType): ConfigValue | undefined {
  if (value === undefined || value === null || value === 'None' || Array.isArray(value)) return undefined;
  if (type === 'text') return typeof value === 'string' ? value : undefined;
  const text = String(value);
  if (type === 'flag') return /^(true|1)$/i.test(text) || (/^(false|0)$/i.test(text) ? false : undefined);
  return /^\d{1,15}$/.test(text) ? Number(text) : undefined;
}

/** As `A:B`, if the settings say that a profiler ran. */
export function profiledSteps(settings: SettingsMap, { profiler }: Framework): string | undefined {
  if (!profiler?.switches.some((name) => settings.get(name) === true)) return undefined;
  const bounds = [profiler.start, profiler.stop].map((name) => typed(settings.get(name), 'step'));
  return bounds.includes(undefined) ? undefined : bounds.join(':');
}
