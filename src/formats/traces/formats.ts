import type { Format } from '../../model/format.ts';
import { candleGraph } from './candle-graph.ts';
import { chromeTrace } from './chrome/format.ts';
import { otelConsole } from './otel/console.ts';
import { otlp } from './otel/otlp.ts';

export const traceFormats: readonly Format[] = [chromeTrace, otlp, candleGraph, otelConsole];
