import { type Binding, bindingsOn, placeOf } from './keys.ts';
import type { Scene } from './scene.ts';
import { SEPARATOR, strong, warning } from './text/style.ts';
import { cutMiddle, joinFitting, safe, widthOf } from './text/width.ts';
import { filterOf } from './view/lists.ts';
import { keyHint } from './widgets/key-hint.ts';

/** Shortens a key's label: `+ -` becomes `+-`, and any other list of keys becomes its first. */
const shortLabel = (label: string): string => label.replace(/^(\W) (\W).*|^(\S+) .*/, '$1$2$3');

/** The keys that matter most here, after the filter while it is being typed. */
export function footerLine({ view, notice, snapshot }: Scene, width: number): string {
  if (notice) return warning(safe(notice));
  const place = placeOf(view);
  // A screen's own keys come before those that it shares.
  const rankOf = ({ on, label }: Binding): number =>
    label === 'q' || label === '?' ? 0 : place === 'panes' || on.length === 1 ? 1 : 2;
  const hints = bindingsOn(place)
    .sort((a, b) => rankOf(a) - rankOf(b))
    .flatMap((binding) => (binding.hint ? keyHint(shortLabel(binding.label), binding.hint) : []));
  if (place !== 'filter') {
    const back = (place !== 'panes' || view.isFilled) && keyHint('esc', 'back');
    const clear =
      filterOf(view) !== '' && !back && keyHint('esc', `clear /${cutMiddle(safe(filterOf(view)), width >> 2)}`);
    const hasMore =
      place === 'panes' && !view.chosenPanes.findings && snapshot.verdict?.findings.some(({ details }) => details);
    const own = snapshot.job || place !== 'panes' ? hints.slice(2) : [];
    return joinFitting(
      [
        view.isPaused && keyHint('P', 'resume'),
        ...hints.slice(0, 2),
        back || clear,
        hasMore && keyHint('6', 'findings'),
        ...own,
      ],
      '  ',
      width,
    );
  }
  const typed = `${strong('/')}${cutMiddle(safe(filterOf(view)), width - 2)}█`;
  return joinFitting([typed, joinFitting(hints, '  ', width - widthOf(typed) - 3)], SEPARATOR, width);
}
