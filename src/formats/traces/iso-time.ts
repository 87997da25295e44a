const ISO_TIME = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d+))?(Z|[-+]\d\d:\d\d)?$/;

/** Unix nanoseconds, since `Date.parse` keeps only milliseconds. A time without a zone is UTC. */
export function isoNanoseconds(text: unknown): bigint | undefined {
  const [, whole, fraction = '', zone = 'Z'] = (typeof text === 'string' && ISO_TIME.exec(text)) || [];
  const milliseconds = whole === undefined ? Number.NaN : Date.parse(whole + zone);
  if (Number.isNaN(milliseconds)) return undefined;
  return BigInt(milliseconds) * 1_000_000n + BigInt(fraction.slice(0, 9).padEnd(9, '0'));
}
