// `KEY=VALUE` assignments, typed by the report's fields.

import {
  CONFIG_FIELDS,
  CONFIG_NAMES,
  type Config,
  type ConfigName,
  type ConfigValue,
} from '../../conventions/cloudai.ts';
import { nearestNames } from '../nearest-names.ts';

/** What the user gave cannot be right. */
export class ConfigError extends Error {}

const VARIABLE = 'env_vars.';

/** A later assignment replaces an earlier one. */
export function parseAssignments(assignments: readonly string[]): Config {
  const config = new Map<ConfigName, ConfigValue | undefined>();
  const variables = new Map<string, string>();
  for (const assignment of assignments) {
    const at = assignment.indexOf('=');
    if (at <= 0) throw new ConfigError(`"${assignment}" is not KEY=VALUE`);
    const [key, text] = [assignment.slice(0, at), assignment.slice(at + 1)];
    if (key.startsWith(VARIABLE) && key !== VARIABLE) variables.set(key.slice(VARIABLE.length), text);
    else if (Object.hasOwn(CONFIG_FIELDS, key)) config.set(key as ConfigName, parseValue(key as ConfigName, text));
    else throw new ConfigError(`there is no key "${key}"; the nearest is ${nearestKey(key)}`);
  }
  if (variables.size > 0) config.set('env_vars', Object.fromEntries(variables));
  return Object.fromEntries(config);
}

function parseValue(name: ConfigName, text: string): ConfigValue | undefined {
  const { type, byDefault } = CONFIG_FIELDS[name];
  if (type === 'variables') throw new ConfigError(`${name} is set one at a time, as ${VARIABLE}NAME=VALUE`);
  if (text === 'null' && byDefault === undefined) return undefined;
  if (type === 'text') return text;
  // Slurm's compressed lists, such as `gpu[01-04,07]`, have commas of their own.
  if (type === 'list') return (text.match(/(?:\[[^[\]]*\]|[^,])+/g) ?? []).map((item) => item.trim()).filter(Boolean);
  if (type === 'flag') {
    if (/^(true|false)$/i.test(text)) return text.toLowerCase() === 'true';
    throw new ConfigError(`${name} must be true or false, not "${text}"`);
  }
  const least = type === 'size' ? 1 : 0;
  if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
  throw new ConfigError(`${name} must be a whole number of at least ${least}, not "${text}"`);
}

/** A framework's own name for a field leads to that field too. */
function nearestKey(key: string): string {
  if (/^env/i.test(key)) return `${VARIABLE}NAME`;
  const spellingsOf = (name: ConfigName): string[] => {
    const { key: frameworkKey = name, aliases = name } = CONFIG_FIELDS[name];
    return [name, frameworkKey, ...aliases.split(' ')];
  };
  const [nearest] = nearestNames(key, CONFIG_NAMES.flatMap(spellingsOf));
  return CONFIG_NAMES.find((name) => spellingsOf(name).includes(nearest!))!;
}
