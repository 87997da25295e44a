// The wordings with which jobs die, and what each means. The tests run every sample.
import type { FailureCause } from '../model/incident.ts';

/**
 * `outside`: the scheduler or the kernel ended the job, so all else is its effect. `root`: a fault of its own.
 * `stop`: a signal from somebody, which is the cause only if nothing came first. `waiter`: it timed out waiting for
 * another rank. `fallout`: what one process sees when another dies. `echo`: says only that a process has gone.
 */
export type FailureRole = 'outside' | 'root' | 'stop' | 'waiter' | 'fallout' | 'echo';

export interface Signature {
  name: string;
  cause: FailureCause;
  role: FailureRole;
  /** The first group, or else the text from the match on, is what is quoted. */
  pattern: RegExp;
  /** What a line with this wording is when it stands outside a traceback. Without it, such a line means nothing. */
  alone?: 'message' | 'exit' | 'hint';
  sample: string;
}

const SLURM = String.raw`\*\*\* ((?:JOB|STEP) \S+ (?:ON \S+ )?CANCELLED AT \S+`;
const slurm = (reason: string): RegExp => new RegExp(`${SLURM} DUE TO ${reason}[^*]*)`, 'i');
const slurmSample = (reason: string): string =>
  `slurmstepd: error: *** JOB 7 ON n1 CANCELLED AT 2026-03-02T09:26:55 ${reason}***`;
const DEATHS = 'Segmentation fault|Bus error|Illegal instruction|Floating point exception';

/** The first row that matches decides. */
// biome-ignore format: one row per wording
export const SIGNATURES = [
  { name: 'time limit', cause: 'time_limit', role: 'outside', alone: 'message', pattern: slurm('TIME LIMIT'), sample: slurmSample('DUE TO TIME LIMIT ') },
  { name: 'time limit', cause: 'time_limit', role: 'outside', alone: 'message', pattern: /^=>> PBS: (job killed: walltime.*)|^TERM_RUNLIMIT: .*|^Slurm ended it at its .*/, sample: '=>> PBS: job killed: walltime 3620 exceeded limit 3600' },
  { name: 'preempted', cause: 'preempted', role: 'outside', alone: 'message', pattern: slurm('(?:PREEMPTION|JOB REQUEUE)'), sample: slurmSample('DUE TO JOB REQUEUE ') },
  { name: 'preempted', cause: 'preempted', role: 'outside', alone: 'message', pattern: /^TERM_PREEMPT: .*|^it was preempted/, sample: 'TERM_PREEMPT: job killed after preemption' },
  { name: 'node failure', cause: 'hardware', role: 'outside', alone: 'message', pattern: slurm('NODE FAILURE'), sample: slurmSample('DUE TO NODE FAILURE, SEE SLURMCTLD LOG FOR DETAILS ') },
  { name: 'node failure', cause: 'hardware', role: 'outside', alone: 'message', pattern: /^srun: error: (Node failure on .*)|^a node failed.*/, sample: 'srun: error: Node failure on n7' },
  { name: 'host memory', cause: 'host_out_of_memory', role: 'outside', alone: 'message', pattern: /Detected \d+ oom[-_]kill events?(?:\(s\))? in \S*[^\s.]|(?:Memory cgroup out|Out) of memory: Kill(?:ed)? process \d+(?: \([^)]*\))?|Exceeded (?:job|step) memory limit|exceeded memory limit \(\d+ > \d+\), being killed|^TERM_MEMLIMIT: .*|^=>> PBS: job killed: v?mem.*|^Slurm killed it for running out of memory/, sample: 'slurmstepd: error: Detected 1 oom_kill event in StepId=7.0. Some of the step tasks have been OOM Killed.' },
  { name: 'host memory', cause: 'host_out_of_memory', role: 'outside', alone: 'message', pattern: /^srun: error: (\S+ tasks? \S+ Out Of Memory)/, sample: 'srun: error: n1: task 3: Out Of Memory' },
  { name: 'exit code', cause: 'exception', role: 'echo', alone: 'message', pattern: /\*\*\* ((?:JOB|STEP) \S+ ON \S+ (?:FAILED \(non-zero|CANCELLED AT \S+ DUE TO TASK FAILURE)[^*]*)/, sample: 'error: *** JOB 7 ON n1 FAILED (non-zero exit code or other failure mode) ***' },
  { name: 'node failure', cause: 'hardware', role: 'root', alone: 'hint', pattern: /\*\*\* (.* UNCORRECTABLE MEMORY ERROR)/, sample: 'error: *** STEP 7.0 ON n1 UNCORRECTABLE MEMORY ERROR AT 2026-03-02T09:26:55 ***' },
  { name: 'cancelled', cause: 'cancelled', role: 'stop', alone: 'message', pattern: new RegExp(`${SLURM}[^*]*)`), sample: slurmSample('DUE to SIGNAL Terminated ') },
  { name: 'cancelled', cause: 'cancelled', role: 'stop', alone: 'message', pattern: /^TERM_(?:OWNER|ADMIN): .*|^=>> PBS: (job killed: .*)|^it was cancelled/, sample: 'TERM_OWNER: job killed by owner' },

  { name: 'host memory', cause: 'host_out_of_memory', role: 'root', pattern: /DefaultCPUAllocator: (?:can't allocate|not enough) memory|^(?:[\w.]*\._?Array)?MemoryError|Cannot allocate memory|std::bad_alloc|due to the node running low on memory/, sample: "RuntimeError: [enforce fail at alloc_cpu.cpp:117] DefaultCPUAllocator: can't allocate memory: you tried to allocate 9 bytes" },
  { name: 'gpu memory', cause: 'gpu_out_of_memory', role: 'root', alone: 'message', pattern: /^(?:torch\.(?:cuda\.)?OutOfMemoryError|RuntimeError): (?:CUDA|HIP) out of memory/, sample: 'torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB.' },
  { name: 'gpu memory', cause: 'gpu_out_of_memory', role: 'root', pattern: /(?:CUDA|HIP|XPU|MPS backend)(?: error:| failure \d* ?'?)? ?out of memory|OutOfMemoryError|OOM when allocating|RESOURCE_EXHAUSTED|ResourceExhaustedError|_STATUS_ALLOC_FAILED|out of memory in memory space|Failed to CUDA calloc|cuda runtime error \(2\)/i, sample: '  (0) Resource exhausted: OOM when allocating tensor with shape[32,960]' },
  { name: 'shared memory', cause: 'shared_memory', role: 'root', alone: 'hint', pattern: /Unexpected bus error encountered in worker.*|is killed by signal: Bus error|unable to (?:write to file|allocate shared memory).*<\/torch_|shared memory segment \/dev\/shm/, sample: 'ERROR: Unexpected bus error encountered in worker. This might be caused by insufficient shared memory (shm).' },
  { name: 'disk full', cause: 'disk_full', role: 'root', pattern: /No space left on device|Disk quota exceeded|not enough space on the disk/, sample: 'OSError: [Errno 28] No space left on device' },
  { name: 'failed write', cause: 'disk_full', role: 'root', pattern: /PytorchStreamWriter failed|inline_container\.cc:\d+\] \. unexpected pos/, sample: 'RuntimeError: PytorchStreamWriter failed writing file data/7: file write failed' },
  { name: 'hardware', cause: 'hardware', role: 'root', alone: 'message', pattern: /(?:CUDA error: )?(?:uncorrectable (?:ECC|NVLink) error|invalid access of peer GPU memory over nvlink).*/i, sample: '[rank12]:[E219 ProcessGroupNCCL.cpp:1595] watchdog thread terminated with exception: CUDA error: uncorrectable ECC error encountered' },
  { name: 'hardware', cause: 'hardware', role: 'root', alone: 'hint', pattern: /NVRM: Xid \(\S+\): (?:48|6[234]|7[49]|9[245]|119|120)\b.*|GPU (?:has fallen off the bus|is lost).*/, sample: 'NVRM: Xid (PCI:0000:3b:00): 79, pid=1, GPU has fallen off the bus.' },
  { name: 'network', cause: 'hardware', role: 'fallout', alone: 'hint', pattern: /NET\/IB ?: Got (?:completion|async event).*/, sample: 'n1:1:2 [0] NCCL WARN NET/IB: Got completion from peer 10.0.0.2<4000> with status=12' },
  { name: 'device assert', cause: 'exception', role: 'root', pattern: /device-side assert triggered/, sample: 'RuntimeError: CUDA error: device-side assert triggered' },
  { name: 'kernel assertion', cause: 'exception', role: 'root', alone: 'hint', pattern: /thread: \[[\d,]+\] (Assertion `.*` failed)/, sample: 'Indexing.cu:1308: indexSelect: block: [1,0,0], thread: [64,0,0] Assertion `srcIndex < srcSelectDimSize` failed.' },
  { name: 'cuda error', cause: 'exception', role: 'root', pattern: /CUDA error: (?:an illegal|unspecified launch|misaligned)/, sample: 'RuntimeError: CUDA error: an illegal memory access was encountered' },
  { name: 'loader killed', cause: 'exception', role: 'root', pattern: /DataLoader worker \(pid(?:\(s\))? [\d, ]+\) (?:is killed by signal: Killed|exited unexpectedly$)/, sample: 'RuntimeError: DataLoader worker (pid 4200) is killed by signal: Killed.' },
  { name: 'loss scale', cause: 'exception', role: 'root', pattern: /loss scale already at minimum|Minimum loss scale reached/, sample: 'Exception: Current loss scale already at minimum - cannot decrease scale anymore. Exiting run.' },
  { name: 'port', cause: 'exception', role: 'root', pattern: /server socket has failed to (?:listen|bind)|Address already in use|EADDRINUSE/, sample: 'torch.distributed.DistNetworkError: The server socket has failed to listen on any local network address.' },
  { name: 'missing module', cause: 'exception', role: 'root', pattern: /^(?:ModuleNotFound|Import)Error\b/, sample: "ModuleNotFoundError: No module named 'flash_attn'" },
  { name: 'unused parameters', cause: 'exception', role: 'root', pattern: /Expected to have finished reduction in the prior iteration/, sample: 'RuntimeError: Expected to have finished reduction in the prior iteration before starting a new one.' },

  { name: 'stuck watchdog', cause: 'collective_timeout', role: 'root', alone: 'message', pattern: /ProcessGroupNCCL's watchdog got stuck for \d+ seconds|Heartbeat monitor timed out/, sample: "[PG ID 0 Rank 3] ProcessGroupNCCL's watchdog got stuck for 480 seconds without making progress" },
  { name: 'time-out', cause: 'collective_timeout', role: 'waiter', alone: 'message', pattern: /Watchdog caught collective operation timeout.*/, sample: '[Rank 0] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=20, OpType=ALLREDUCE, Timeout(ms)=600000) ran for 600001 milliseconds' },
  { name: 'time-out', cause: 'collective_timeout', role: 'waiter', pattern: /Timed out waiting \d+ms for (?:recv|send) operation|failed to pass monitoredBarrier|[Ww]ait timeout after \d+ms|Timed out initializing process group|Timed out after \d+ seconds waiting for clients|Socket Timeout/, sample: 'RuntimeError: [unbound_buffer.cc:78] Timed out waiting 8000ms for recv operation to complete' },
  { name: 'counters', cause: 'collective_timeout', role: 'echo', alone: 'hint', pattern: /last enqueued (?:NCCL )?work: -?\d+/i, sample: '[PG ID 0 Rank 2] Received a dump signal. Last enqueued NCCL work: 19, last completed NCCL work: 19.' },
  { name: 'lost peer', cause: 'exception', role: 'fallout', pattern: /Connection (?:closed|reset) by peer|Failed to recv, got 0 bytes|ncclRemoteError|NCCL (?:error|communicator was aborted)|Dist(?:Backend|Network|Store)Error|Rendezvous\w+Error|BrokenPipeError|DataLoader worker .* signal: (?:Terminated|Hangup|Interrupt)/, sample: 'RuntimeError: [pair.cc:547] Connection closed by peer [127.0.0.1]:17293' },
  { name: 'abort', cause: 'exception', role: 'fallout', alone: 'message', pattern: /^ {0,4}what\(\): +(.*)|watchdog thread terminated with exception: (.*)/, sample: '  what():  [PG 0 Rank 1] something went wrong' },

  { name: 'crash', cause: 'signal', role: 'root', alone: 'exit', pattern: new RegExp(`^(?:${DEATHS})(?: \\(core dumped\\))?$|: line \\d+: +\\d+ (${DEATHS})|^srun: error: (\\S+ tasks? \\S+ (?:${DEATHS}).*)|^Fatal Python error: (?!Aborted).*`), sample: '/var/spool/job: line 9:  4242 Segmentation fault      (core dumped) python train.py' },
  { name: 'crash', cause: 'signal', role: 'root', pattern: /\bSIG(?:SEGV|BUS|ILL|FPE)\b/, sample: 'killed by SIGSEGV' },
  { name: 'killed', cause: 'signal', role: 'root', alone: 'exit', pattern: /(?:^|\d: )(Killed)$|: line \d+: +\d+ (Killed)\b|^srun: error: (\S+ tasks? \S+ Killed)/, sample: 'run.sh: line 5: 19817 Killed                  python train.py' },
  { name: 'killed', cause: 'signal', role: 'root', pattern: /\bSIGKILL\b/, sample: 'killed by SIGKILL' },
  { name: 'hung up', cause: 'signal', role: 'stop', pattern: /\bSIGHUP\b|got signal: 1$/, sample: 'torch.distributed.elastic.multiprocessing.api.SignalException: Process 4000 got signal: 1' },
  { name: 'interrupted', cause: 'signal', role: 'stop', alone: 'message', pattern: /Detected (KeyboardInterrupt), attempting graceful shutdown/, sample: 'Detected KeyboardInterrupt, attempting graceful shutdown ...' },
  { name: 'interrupted', cause: 'signal', role: 'stop', pattern: /^KeyboardInterrupt|\bSIGINT\b|got signal: 2$/, sample: 'KeyboardInterrupt' },
  { name: 'terminated', cause: 'signal', role: 'stop', alone: 'exit', pattern: /(?:^|\d: )(Terminated)$|: line \d+: +\d+ (Terminated|Hangup)\b|^srun: error: (\S+ tasks? \S+ Terminated)/, sample: '2025-03-02 04:11:09.120044: Terminated' },
  { name: 'terminated', cause: 'signal', role: 'stop', pattern: /\bSIG(?:TERM|QUIT|USR[12]|XCPU)\b|got signal: \d+$/, sample: 'killed by SIGTERM' },
  { name: 'aborted', cause: 'signal', role: 'echo', alone: 'exit', pattern: /^Aborted(?: \(core dumped\))?$|: line \d+: +\d+ (Aborted)\b|^srun: error: (\S+ tasks? \S+ Aborted.*)|^Fatal Python error: Aborted/, sample: 'Aborted (core dumped)' },
  { name: 'aborted', cause: 'signal', role: 'echo', pattern: /^killed by /, sample: 'killed by SIGABRT' },
  { name: 'exit code', cause: 'exception', role: 'echo', alone: 'exit', pattern: /^srun: error: (\S+ tasks? \S+ Exited with exit code \d+)/, sample: 'srun: error: n1: tasks 2-3: Exited with exit code 1' },
  { name: 'exit code', cause: 'exception', role: 'echo', pattern: /^[\w.]*(?:ChildFailedError|ProcessRaisedException|ProcessExitedException)\b|CalledProcessError: Command .*(?:python|torchrun|deepspeed)|^exit code |^MLflow status |^$/, sample: 'torch.distributed.elastic.multiprocessing.errors.ChildFailedError:' },
] as const satisfies readonly Signature[];

export type SignatureName = (typeof SIGNATURES)[number]['name'] | 'exception';
export type KnownSignature = Signature & { name: SignatureName };

/** Any other error. */
export const PLAIN_EXCEPTION: KnownSignature = {
  name: 'exception',
  cause: 'exception',
  role: 'root',
  pattern: /^/,
  sample: 'KeyError: 3',
};

export const signatureOf = (text: string): KnownSignature =>
  SIGNATURES.find(({ pattern }) => pattern.test(text)) ?? PLAIN_EXCEPTION;

const INSTALLED =
  /[\\/](?:site|dist)-packages[\\/]|[\\/][Ll]ib(?:64)?[\\/](?:python\d|[\w\\]+\.py$)|[\\/]bin[\\/][^\\/.]+$|torchinductor|[\\/]trainwatch[\\/]_|\.(?:pyx|pxi)$|^<|^node:|[\\/]node_modules[\\/]/;

/** Outside Python itself and the installed packages. */
export const isUsersFile = (path: string): boolean => !INSTALLED.test(path);

export const isRecordersFile = (path: string): boolean => /[\\/]trainwatch[\\/]_/.test(path);
