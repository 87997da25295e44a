// Who printed a line, going by what launchers put before it: `node02: [default1]:[rank9]:`.
import type { Incident } from '../../../model/incident.ts';

type Process = Pick<Incident, 'rank' | 'localRank' | 'host'>;

const RANK = /\[rank(\d+)\]|\[\d+,(\d+)\]<std/;
/** torchrun's `--tee` puts its role and the local rank. */
const LOCAL_RANK = /\[(?!rank)[A-Za-z_]+(\d+)\]/;
/** srun's task is a rank, unless each task is a launcher of its own. */
const TASK = /^(\d+):/;
const HOST = /^([a-z][\w.-]*):/;
/** As NCCL and mp.spawn name it in their messages. */
const RANK_IN_TEXT = /\bRank (\d+)\]|\b[Pp]rocess (\d{1,3}) terminated with/;

const numberIn = (pattern: RegExp, text: string): number | undefined => {
  const digits = pattern
    .exec(text)
    ?.slice(1)
    .find((group) => group !== undefined);
  return digits === undefined ? undefined : Number(digits);
};

/** PyTorch puts `[rank3]:` only before the lines of an exception that nothing caught. */
export const marksUncaught = (label: string): boolean => label.includes('[rank');

export function processOf(label: string, text = ''): Process {
  return {
    rank: numberIn(RANK, label) ?? numberIn(RANK_IN_TEXT, text),
    localRank: numberIn(LOCAL_RANK, label) ?? numberIn(TASK, label),
    host: HOST.exec(label)?.[1],
  };
}
