// NVML's return codes, and what each means to someone who expected to see GPUs.

export const Status = {
  success: 0,
  invalidArgument: 2,
  notSupported: 3,
  noPermission: 4,
  insufficientSize: 7,
  driverNotLoaded: 9,
  timeout: 10,
  libraryNotFound: 12,
  functionNotFound: 13,
  gpuLost: 15,
  resetRequired: 16,
  blockedBySystem: 17,
  versionMismatch: 18,
  structVersionMismatch: 25,
  notReady: 27,
} as const;

export const NO_LIBRARY = 'no NVIDIA library found';

const REASONS: Partial<Record<number, string>> = {
  [Status.noPermission]: 'no permission to use the GPUs',
  [Status.driverNotLoaded]: 'the NVIDIA driver is not loaded',
  [Status.timeout]: 'the NVIDIA driver timed out',
  [Status.libraryNotFound]: NO_LIBRARY,
  [Status.functionNotFound]: 'the NVIDIA driver is too old',
  [Status.gpuLost]: 'the driver has lost the GPU',
  [Status.resetRequired]: 'the GPU needs a reset',
  [Status.blockedBySystem]: 'the system blocks access to the GPUs',
  [Status.versionMismatch]: 'NVIDIA driver and library versions differ',
  [Status.notReady]: 'the NVIDIA driver is not ready',
};

export function reasonFor(status: number): string {
  return REASONS[status] ?? `the NVIDIA driver reports error ${status}`;
}

const LASTING_FAILURES: ReadonlySet<number> = new Set([
  Status.invalidArgument,
  Status.notSupported,
  Status.noPermission,
  Status.functionNotFound,
  Status.structVersionMismatch,
]);

/** Whether the same call on the same device would only fail again. */
export function isLastingFailure(status: number): boolean {
  return LASTING_FAILURES.has(status);
}

export const isLoss = (status: number): boolean => status === Status.gpuLost || status === Status.resetRequired;
