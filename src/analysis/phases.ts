import type { Phase } from '../model/phase.ts';

const USUAL_ORDER = ['preprocessing', 'training', 'evaluation'];

/** Ludwig's summaries hold no times, so phases are listed in the order they usually run, and others after them. */
export function inPhaseOrder(phases: Phase[]): Phase[] {
  const place = ({ tag }: Phase): number => (USUAL_ORDER.includes(tag) ? USUAL_ORDER.indexOf(tag) : USUAL_ORDER.length);
  return phases.toSorted(
    (a, b) => place(a) - place(b) || Number(a.tag > b.tag) - Number(a.tag < b.tag) || a.index - b.index,
  );
}
