import type { Format } from '../../model/format.ts';
import { ludwigProfiler } from './ludwig-profiler.ts';
import { settingsFile } from './settings-file.ts';
import { trainerState } from './trainer-state.ts';

export const stateFormats: readonly Format[] = [trainerState, ludwigProfiler, settingsFile];
