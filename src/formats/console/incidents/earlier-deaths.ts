// A small record of the incidents that a console log went on after, for the timeline.
import { signatureOf } from '../../../conventions/failures.ts';
import type { EarlierDeath, Incident } from '../../../model/incident.ts';

/** It applies to sure deaths and to the others separately, so that many caught errors push no sure death out. */
const MOST_DEATHS = 50;
const MOST_INCIDENTS = 32;

export class EarlierDeaths {
  /** Oldest first. It is replaced, never changed. */
  all: readonly EarlierDeath[] = [];

  add(incidents: Incident[], isSure: boolean): void {
    const isPartial = incidents.length > MOST_INCIDENTS;
    const alike = this.all.filter((death) => death.isSure === isSure);
    const dropped = alike.length >= MOST_DEATHS ? alike[0] : undefined;
    const added = { incidents: isPartial ? causesFirst(incidents) : incidents, isSure, isPartial };
    this.all = [...this.all.filter((death) => death !== dropped), added];
  }

  /** For incidents that turn out to be of the latest attempt after all. */
  takeBackLast(): void {
    this.all = this.all.slice(0, -1);
  }
}

/** Cuts the list to its limit, keeping causes rather than the errors that followed from them. The order stays. */
function causesFirst(incidents: Incident[]): Incident[] {
  const causes = incidents.filter(({ text }) => ['outside', 'root'].includes(signatureOf(text).role));
  const kept = new Set([...new Set([...causes, ...incidents])].slice(0, MOST_INCIDENTS));
  return incidents.filter((incident) => kept.has(incident));
}
