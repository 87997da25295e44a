// Each is far above real use. Input past one is skipped and reported. docs/formats.md lists them.

const MIB = 1024 * 1024;

export const LIMITS = {
  /** One line of a text format, or one record that must be held whole. */
  lineBytes: 16 * MIB,
  /** One record of an event file, which is streamed. Protobuf itself allows no more. */
  eventRecordBytes: 2048 * MIB,
  /** Levels of nested objects in a row, and of nested spans. */
  nesting: 128,
  seriesPerFile: 100_000,
  /** Of all runs together, in a file that holds several. `seriesPerFile` applies to each. */
  seriesOfInnerRuns: 500_000,
  spanPathsPerFile: 50_000,
  openSpansPerFile: 100_000,
  settingsPerFile: 10_000,
  /** Problems listed for one file; the rest are counted. */
  problemsPerFile: 20,
} as const;
