// What a job's settings say of its precision, its kind of model and early stopping. Our recorder writes those under `work.`.

import type { SettingValue } from '../model/sink.ts';
import type { Precision } from '../model/verdict.ts';
import { positiveSetting, type SettingsMap } from './settings.ts';

const PRECISIONS: readonly Precision[] = ['fp8', 'bf16', 'fp16', 'tf32', 'fp32'];
const PRECISION_NAME = /(^|\.)(precision|mixed_precision(_param)?|amp_dtype|compute_dtype)$/;
/** Less sure, since it may be the type that weights are only stored in. */
const TYPE_NAME = /^((args|config|train|training|trainer)\.)?(dtype|params_dtype)$/;
const PRECISION_VALUES: readonly [RegExp, Precision][] = [
  [/fp8|float8|^transformer-engine/, 'fp8'],
  [/bf16|bfloat16/, 'bf16'],
  [/fp16|float16|^16(-mixed|-true)?$/, 'fp16'],
];

const EXPERTS = /(^|[._])(num|n)_(local_|routed_|moe_)?experts$/;
const FROZEN = /(^|\.)((use_)?(q?lora|peft)(_r|_rank|_config\..*)?|freeze\w*)$/;
const MODEL_NAME = /(^|\.)(model|model_type|arch|architecture|_?(model_)?name_or_path|model_name|finetuning_type)$/;
/** Frameworks count a few buffers or scales among the parameters that are not trained. */
const LEAST_TRAINED_SHARE = 0.95;

const isOn = (value: SettingValue): boolean => !/^(false|none|null|no|0|)$/i.test(String(value));

const valuesOf = (settings: SettingsMap, name: RegExp): SettingValue[] =>
  [...settings].filter(([key]) => name.test(key)).map(([, value]) => value);

/** Undefined for plain `float32` too, which is run as TF32 or as FP32 by a switch that few jobs log. */
export function precisionOf(settings: SettingsMap): Precision | undefined {
  const recorded = settings.get('work.precision');
  if (recorded !== undefined) return PRECISIONS.find((each) => each === recorded);
  const isSwitchedOn = (precision: Precision): boolean =>
    valuesOf(settings, new RegExp(`(^|\\.)${precision}(\\.enabled)?$`)).some(isOn);
  const named = (name: RegExp): Precision | undefined => {
    const values = valuesOf(settings, name).map((value) => String(value).toLowerCase());
    return PRECISION_VALUES.find(([pattern]) => values.some((value) => pattern.test(value)))?.[1];
  };
  const stated = named(PRECISION_NAME);
  const narrowest = PRECISIONS.slice(0, 3).find((each) => each === stated || isSwitchedOn(each));
  return narrowest ?? named(TYPE_NAME) ?? (isSwitchedOn('tf32') ? 'tf32' : undefined);
}

/** What the model is, if 6 operations for each parameter and token would be the wrong count for it. */
export function unfitModel(settings: SettingsMap): string | undefined {
  if (settings.has('work.matrix_parameters')) return settings.get('work.unfit')?.toString();
  const names = valuesOf(settings, MODEL_NAME).join(' ');
  const hasExperts = valuesOf(settings, EXPERTS).some((count) => Number(count) > 1);
  if (hasExperts || /mixtral|moe\b|\d+b-a\d+b/i.test(names)) return 'a mixture of experts';
  const [all, trained] = [positiveSetting(settings, 'parameters'), positiveSetting(settings, 'trainedParameters')];
  const isMostlyFrozen = all !== undefined && trained !== undefined && trained < LEAST_TRAINED_SHARE * all;
  if (isMostlyFrozen || valuesOf(settings, FROZEN).some(isOn) || /\bq?lora\b/i.test(names))
    return 'partly frozen, as with LoRA';
  if (/resnet|conv(next|net)|\bunet|cnn|vgg|yolo|efficientnet/i.test(names)) return 'a convolutional net';
  return valuesOf(settings, /(^|\.)is_encoder_decoder$/).some(isOn) ? 'an encoder and a decoder' : undefined;
}

export const hasEarlyStopping = (settings: SettingsMap): boolean => valuesOf(settings, /early.?stop/i).some(isOn);
