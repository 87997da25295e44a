// Files that hold only hyperparameters. They never give a series, and only one past a limit is a problem.

import { posix } from 'node:path';
import type { Format } from '../../model/format.ts';
import { parseObject } from '../framing/json.ts';
import { flattenSettings } from '../framing/settings.ts';
import { textOf } from '../framing/text.ts';
import { wholeFileDecoder } from '../framing/whole-file.ts';
import { isWandbCopy } from '../trackers/wandb/layout.ts';
import { isInCheckpoint } from './checkpoint-folder.ts';
import { MOST_ITEMS, parseYamlSettings } from './yaml-settings.ts';

const NAMES = /^(?:(?:hparams|args|opt|config)\.(?:json|ya?ml)|nemo_config\.json|ConfigContainer\.yaml)$/;
const LARGEST_BYTES = 1024 * 1024;

/** A Hugging Face model's, pipeline's or tokenizer's config has one of these at its top level. */
const MODEL_KEY = /^(?: {0,2}|\t|\{)"(?:transformers_version|architectures|_diffusers_version|tokenizer_class)"\s*:/m;

export const settingsFile: Format = {
  name: 'settings',
  traits: {},
  mode: 'whole',
  sniff(path, head) {
    const name = posix.basename(path);
    if (!NAMES.test(name) || isInCheckpoint(path) || isWandbCopy(path)) return false;
    return name !== 'config.json' || !isModelConfig(textOf(head));
  },
  open: (sink, path) =>
    wholeFileDecoder(sink, LARGEST_BYTES, (bytes) => {
      const text = textOf(bytes);
      const config = path.endsWith('.json') ? parseObject(text) : parseYamlSettings(text);
      if (config === 'too many items') sink.problem(`more than ${MOST_ITEMS} items, so it is skipped`);
      else if (config) sink.settings(flattenSettings(config));
      else sink.leftover('no settings are read: it is not a valid mapping', 0, 'note');
    }),
};

function isModelConfig(head: string): boolean {
  const config = parseObject(head);
  // A list of labels can make it longer than its head.
  if (!config) return MODEL_KEY.test(head);
  return Object.keys(config).some((key) => MODEL_KEY.test(`"${key}":`));
}
