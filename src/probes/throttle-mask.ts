import type { ThrottleReason } from '../model/hardware.ts';

/** The other bits are for idling and for clocks that somebody chose. */
const BITS: readonly [ThrottleReason, bigint][] = [
  ['power_cap', 0x4n],
  ['hardware_slowdown', 0x8n],
  ['thermal', 0x60n],
  ['power_brake', 0x80n],
];

export const throttleReasonsIn = (mask: bigint): ThrottleReason[] =>
  BITS.filter(([, bits]) => (mask & bits) !== 0n).map(([reason]) => reason);
