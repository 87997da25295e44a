// What to do about each kind of death.
import type { Failure } from '../analysis/failure/root-cause.ts';
import type { SignatureName } from '../conventions/failures.ts';
import { formatBytes } from '../wording/quantities.ts';

const ASK_FOR_MEMORY = 'Ask for more host memory, or use fewer loader workers.';

const ADVICE: Partial<Record<SignatureName, string | ((failure: Failure, resume: string) => string)>> = {
  'time limit': (_, resume) => `${resume} To finish in one go, ask for more time.`,
  preempted: (_, resume) => `Nothing is wrong with the job. ${resume}`,
  'node failure': (_, resume) => `Use other nodes. ${resume}`,
  'host memory': ASK_FOR_MEMORY,
  cancelled: 'If nobody meant to, sacct shows who cancelled it.',
  'gpu memory': ({ cause }) => gpuMemoryAdvice(cause.text),
  'shared memory':
    'The loader workers ran out of shared memory: enlarge /dev/shm (docker --shm-size), or use fewer workers.',
  'disk full': 'Free some space or quota, or keep fewer checkpoints. The newest checkpoint may be cut short.',
  'failed write':
    'A checkpoint could not be written, most often for lack of space or quota. Do not resume from that one.',
  hardware: ({ host }) =>
    `This is a fault of the GPU, not of the code. Resume on other nodes, and report ${host ?? 'the node'}.`,
  'device assert': 'Most often an index or a label is out of range. CUDA_LAUNCH_BLOCKING=1 gives the true line.',
  'cuda error': 'CUDA reports errors late. CUDA_LAUNCH_BLOCKING=1 gives the true line.',
  'loader killed': `A loader worker was killed, most often for lack of memory. ${ASK_FOR_MEMORY}`,
  'loss scale': 'Every step overflows in fp16. Use bf16, or a lower learning rate.',
  port: 'Another job holds the port. Choose another with --master-port.',
  'missing module': 'Install it, or see that the job starts in the right environment.',
  'unused parameters': 'Some parameters got no gradient. Freeze them, or pass find_unused_parameters=True.',
  'stuck watchdog': (_, resume) => `A CUDA or NCCL call never returned. Check that GPU. ${resume}`,
  'time-out': ({ wait }) =>
    wait?.culprit === undefined
      ? 'The ranks that report it only waited. Under trainwatch run, each records where it was.'
      : `See what rank ${wait.culprit} was doing. Under trainwatch run, it records where it was.`,
  'lost peer': 'Look for the rank that died first: its log may be on another node.',
  crash: 'Native code crashed. PYTHONFAULTHANDLER=1 prints the Python line.',
  killed: 'If nobody meant to stop it, look for an out-of-memory kill in dmesg.',
  'hung up': 'Its terminal was closed. torchrun takes SIGHUP even under nohup, so start it in tmux or with setsid.',
  interrupted: (_, resume) => `It was stopped with Ctrl+C. ${resume}`,
  terminated: (_, resume) => `Something asked it to stop: a person, a scheduler or a time-out. ${resume}`,
};

/** `resume` is the sentence on the job's checkpoints. */
export function adviceOn(failure: Failure, resume: string): string {
  const { signature, location, file, incident } = failure.cause;
  const advice = ADVICE[signature.name];
  if (advice) return typeof advice === 'string' ? advice : advice(failure, resume);
  if (incident.line !== undefined) return `See ${file}, line ${incident.line}.`;
  // A trace or a tracker's file holds no more than the finding quotes.
  return location ? 'See that line.' : 'See what the job printed before that.';
}

const SIZE = String.raw`([\d.]+) (bytes|[KMG]iB)`;
const UNIT_BYTES: Record<string, number> = { bytes: 1, KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30 };
/** Past this share of a GPU, what others hold or what lies unused is the first thing to mend. */
const LARGE_SHARE = 0.2;
const FRAGMENTED_SHARE = 0.05;

/** From PyTorch's own figures: `Tried to allocate 2.00 GiB. GPU 0 has a total capacity of 79.15 GiB of which ...`. */
function gpuMemoryAdvice(text: string): string {
  const sizeIn = (...patterns: string[]): number | undefined => {
    const [, amount, unit] = patterns.map((each) => new RegExp(each.replace('#', SIZE)).exec(text)).find(Boolean) ?? [];
    return unit === undefined ? undefined : Number(amount) * UNIT_BYTES[unit]!;
  };
  const wanted = sizeIn('allocate #');
  const capacity = sizeIn('capaci?ty of #', '# total capacity');
  const free = sizeIn('# (?:is )?free');
  const allocated = sizeIn('memory # is allocated', '# already allocated');
  const reserved = sizeIn('# reserved in total');
  const unused = sizeIn('# is reserved by PyTorch but') ?? (reserved && allocated && reserved - allocated);
  if (wanted !== undefined && capacity !== undefined && wanted > capacity)
    return `One tensor of ${formatBytes(wanted)} is larger than the whole GPU: check the shapes on that line.`;
  if (
    wanted !== undefined &&
    capacity !== undefined &&
    free !== undefined &&
    allocated !== undefined &&
    unused !== undefined
  ) {
    const others = capacity - free - allocated - unused;
    if (others > LARGE_SHARE * capacity && others > wanted)
      return `${formatBytes(others)} of this GPU is held outside this process's PyTorch. See who else is on it: trainwatch gpus.`;
    if (unused > wanted && unused > FRAGMENTED_SHARE * capacity)
      return `${formatBytes(unused)} is reserved but unused, more than the ${formatBytes(wanted)} asked for, so memory is fragmented. Set PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True.`;
  }
  return 'Lower the batch size, or turn on activation checkpointing.';
}
