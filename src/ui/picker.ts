// Joins the list of jobs to a terminal.

import { clamp } from '../model/clamp.ts';
import type { Overview } from '../model/running-job.ts';
import { panel } from './frame.ts';
import { InkScreen, type Terminal } from './ink/ink-screen.tsx';
import { ROWS_MOVED } from './list-keys.ts';
import { type Choice, choicesIn, pickerScreen } from './screens/job-picker.ts';

export interface PickerOptions {
  terminal: Terminal;
  pick(choice: Choice): void;
  quit(): void;
  suspend(): void;
  fail(error: unknown): void;
}

export class Picker {
  /** Whether the user has begun to choose. */
  hasKeys = false;
  private readonly screen: InkScreen;
  private overview?: Overview;
  private choices: Choice[] = [];
  private cursor = 0;

  constructor(private readonly options: PickerOptions) {
    this.screen = new InkScreen(options.terminal, (key) => this.press(key), options.fail);
  }

  /** The cursor stays on its job as others come and go. */
  onOverview(overview: Overview): void {
    const selected = this.hasKeys && JSON.stringify(this.choices[this.cursor]);
    this.overview = overview;
    this.choices = choicesIn(overview);
    this.moveTo(this.choices.findIndex((choice) => JSON.stringify(choice) === selected));
  }

  redraw(): void {
    this.screen.forget();
    this.moveTo(this.cursor);
  }

  resume(): void {
    this.redraw();
  }

  close(): void {
    this.screen.close();
  }

  private press(key: string): void {
    const { options } = this;
    const choice = this.choices[this.cursor];
    this.hasKeys = true;
    if (key === 'q' || key === 'ctrl+c') options.quit();
    else if (key === 'ctrl+z') options.suspend();
    else if (key === 'ctrl+l') this.redraw();
    else if (key === 'enter' && choice) options.pick(choice);
    else this.moveTo(this.cursor + (ROWS_MOVED[key] ?? 0));
  }

  private moveTo(cursor: number): void {
    this.cursor = clamp(cursor, 0, this.choices.length - 1);
    const size = this.options.terminal.size();
    const lines = pickerScreen(this.overview, this.cursor, size, Date.now() / 1000);
    this.screen.show([[panel(lines, size.width, size.height)]], size);
  }
}
