// A job that logs every layer, or its whole config, can fill a file's head before its first rows end.
import { LONGEST_HEAD_BYTES } from '../../model/format.ts';
import { textOf } from '../framing/text.ts';

const FEWEST_LINES_TO_SNIFF = 4;
/** A key or column such as `"loss":` or `step,`. Without one, long lines are taken for a data set and no more is read. */
const TRAINING_NAME = /(?:^|[",;\t/_])(?:step|epoch|loss|config|args|hparams)(?:"\s?:|"?[,;\t])/i;

/** A format's `longerHeadBytes`: it asks for more of a file with such a name whose head holds too few lines. */
export function longerHeadFor(name: RegExp): (path: string, head: Buffer) => number {
  return (path, head) => {
    if (!name.test(path)) return 0;
    const text = textOf(head);
    const hasFewLines = text.split(/[\r\n]+/, FEWEST_LINES_TO_SNIFF).length < FEWEST_LINES_TO_SNIFF;
    return hasFewLines && TRAINING_NAME.test(text) ? LONGEST_HEAD_BYTES : 0;
  };
}
