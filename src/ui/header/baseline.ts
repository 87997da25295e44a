// One line on how the job stands against its baseline. The job's own figure comes first.
import { type Comparison, changeOf, type LossDifference, type SettingChange } from '../../model/comparison.ts';
import type { BaselineView } from '../../model/snapshot.ts';
import {
  higherOrLower,
  nonFiniteWords,
  settingText,
  shortSettingName,
  slowerOrFaster,
} from '../../wording/comparison.ts';
import { formatCount, formatNumber, formatPercent } from '../../wording/quantities.ts';
import { critical, faint, good, plain, SEPARATOR, type Style, warning } from '../text/style.ts';
import { cutMiddle, joinFitting, safe, widthOf } from '../text/width.ts';

const TITLE_MARKS = 'vs : '.length;
const SETTINGS_SHOWN = 3;
const LONGEST_SETTING_PART = 24;
const STYLES: Record<string, Style> = { worse: warning, better: good };

type Detail = 'full' | 'short' | 'least';

export function baselineLine({ name, state, readShare, problem, comparison }: BaselineView, width: number): string {
  // The name keeps a fifth of the line, and gets whatever the rest leaves.
  const room = width - TITLE_MARKS - Math.min(Math.ceil(width / 5), widthOf(safe(name)));
  const titled = (rest: string): string =>
    `${faint(`vs ${cutMiddle(safe(name), width - TITLE_MARKS - Math.min(room, widthOf(rest)))}:`)} ${rest}`;
  if (state === 'reading') return titled(faint(`reading ${formatPercent(readShare ?? 0)}`));
  if (state === 'missing') return titled(warning('no such directory'));
  if (state === 'empty') return titled(warning(problem ? safe(problem) : 'no metrics or spans in it'));
  if (!comparison) return titled(faint('waiting for the job'));

  const settings = settingWords(comparison.changedSettings);
  const leading = (detail: Detail): (string | false)[] => [
    mainLossWords(comparison, detail),
    speedWords(comparison, detail),
  ];
  const fits = (parts: (string | false | undefined)[]): boolean =>
    widthOf(parts.filter(Boolean).join(SEPARATOR)) <= room;
  const detail =
    (['full', 'short'] as const).find((each) => fits([...leading(each), settings[0]])) ??
    (fits(leading('short')) ? 'short' : 'least');
  const parts = [...leading(detail), settings[0], memoryWords(comparison), ...settings.slice(1)];
  return titled(joinFitting(parts, SEPARATOR, room) || faint('nothing to compare yet'));
}

function mainLossWords({ loss, validationLoss }: Comparison, detail: Detail): string | false {
  return lossWords(loss, detail) || lossWords(validationLoss, detail, 'val loss');
}

function lossWords(loss: LossDifference, detail: Detail, title = 'loss'): string | false {
  const { baseline, candidate, step, outcome, nonFinite } = loss;
  if (nonFinite.candidate)
    return critical(
      detail === 'full'
        ? `${title === 'loss' ? '' : 'val '}${nonFiniteWords(loss).at(-1)}`
        : `${title} ${formatNumber(nonFinite.candidate.value)}`,
    );
  if (baseline === undefined || candidate === undefined || step === undefined) return false;
  const change = higherOrLower(changeOf(loss));
  const style = STYLES[outcome ?? ''] ?? plain;
  if (detail === 'least' && change && outcome)
    return `${title} ${outcome === 'within_noise' ? '≈ same' : style(change)}`;
  const values = `${title} ${formatNumber(candidate)} vs ${formatNumber(baseline)}`;
  const remark = outcome === 'within_noise' ? 'within noise' : outcome ? change : 'not judged';
  const at = detail === 'full' ? ` at step ${formatCount(step)}` : '';
  return `${values}${at}${remark ? ` ${style(`(${remark})`)}` : ''}`;
}

function speedWords({ speed }: Comparison, detail: Detail): string | false {
  const { outcome, isProvisional } = speed;
  const words = slowerOrFaster(detail === 'least' ? { ...speed, basis: 'steps' } : speed);
  if (words === undefined) return false;
  if (outcome === 'within_noise') return detail === 'least' ? 'speed ≈ same' : 'speed within noise';
  if (outcome) return STYLES[outcome]!(words);
  return detail === 'least' ? `≈${words}` : `${words} (${isProvisional ? 'provisional' : 'not judged'})`;
}

function memoryWords({ peakMemoryBytes }: Comparison): string | undefined {
  return STYLES[peakMemoryBytes.outcome ?? '']?.(`memory ${higherOrLower(changeOf(peakMemoryBytes))}`);
}

function settingWords(changes: SettingChange[]): string[] {
  const chosen = changes.filter(({ isIncidental }) => !isIncidental);
  const short = (text: string): string => cutMiddle(safe(text), LONGEST_SETTING_PART);
  const words = chosen.slice(0, SETTINGS_SHOWN).map(({ name, baseline, candidate }) => {
    return `${short(shortSettingName(name))} ${short(settingText(baseline))} → ${short(settingText(candidate))}`;
  });
  return chosen.length > SETTINGS_SHOWN ? [...words, faint(`${formatCount(chosen.length)} changes in all`)] : words;
}
