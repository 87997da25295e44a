// Turns JSON objects into points or settings, whether they are lines of a file or items of an array.
import type { Sink } from '../../../model/sink.ts';
import type { JsonObject } from '../../framing/json.ts';
import { flattenSettings } from '../../framing/settings.ts';
import { type NumberedLineHandler, type Place, quote, report } from '../numbered-lines.ts';
import { Points } from '../points.ts';
import { Fields } from './fields.ts';
import { objectsOn } from './objects.ts';

export class ObjectReader implements NumberedLineHandler {
  private readonly fields = new Fields();
  private readonly points: Points;
  private readonly excessesReported = new Set<string>();
  private hasRows = false;

  constructor(private readonly sink: Sink) {
    this.points = new Points(sink);
  }

  line(text: string, place: Place): void {
    const { objects, isDamaged } = objectsOn(text);
    if (isDamaged) report(this.sink, place, `${quote(text)} is not a whole JSON object, so what is broken is skipped`);
    for (const object of objects) this.take(object, place);
  }

  fragment(text: string, place: Place): boolean {
    const { objects, isDamaged } = objectsOn(text);
    if (isDamaged || (objects.length === 0 && text.trim() !== ']')) return false;
    for (const object of objects) this.take(object, place);
    return true;
  }

  take(object: JsonObject, place: Place): void {
    const { fields } = this;
    fields.read(object);
    if (fields.excess !== undefined && !this.excessesReported.has(fields.excess)) {
      this.excessesReported.add(fields.excess);
      report(this.sink, place, `${fields.excess}: what is past the limit is skipped`);
    }
    if (fields.isConfig(object, !this.hasRows)) this.takeConfig(object);
    else {
      this.hasRows = true;
      this.points.write(fields.layout, fields.row, place);
    }
  }

  private takeConfig(object: JsonObject): void {
    const { layout, row } = this.fields;
    this.sink.settings(flattenSettings(object));
    for (const [at, column] of layout.columns.entries()) {
      column.wasInConfig = true;
      const totalSteps = column.meaning.isTotalSteps && row.texts[at] === undefined ? row.values[at]! : 0;
      if (totalSteps > 0) this.sink.facts({ totalSteps });
    }
  }
}
