// The one table that both handles keys and names them on screen.
import type { Snapshot } from '../model/snapshot.ts';
import { faint, strong } from './text/style.ts';
import { joinFitting } from './text/width.ts';
import { moveCursor, switchFocus, type ViewState } from './view-state.ts';

const PAGE_ROWS = 10;

interface Binding {
  keys: string[];
  hint?: [key: string, action: string];
  apply(view: ViewState, snapshot: Snapshot): ViewState | 'quit';
}

const moveBy = (keys: string[], rows: number, hint?: Binding['hint']): Binding => ({
  keys,
  hint,
  apply: (view, snapshot) => moveCursor(view, rows, snapshot),
});

const BINDINGS: readonly Binding[] = [
  { keys: ['q', 'ctrl+c'], hint: ['q', 'quit'], apply: () => 'quit' },
  moveBy(['up', 'k'], -1, ['↑↓', 'scroll']),
  moveBy(['down', 'j'], 1),
  moveBy(['pageUp'], -PAGE_ROWS),
  moveBy(['pageDown'], PAGE_ROWS),
  moveBy(['home', 'g'], -Infinity),
  moveBy(['end', 'G'], Infinity),
  { keys: ['w'], hint: ['w', 'window/whole run'], apply: (view) => ({ ...view, showsWholeRun: !view.showsWholeRun }) },
  { keys: ['tab'], hint: ['tab', 'next pane'], apply: switchFocus },
];

export function applyKey(key: string, view: ViewState, snapshot: Snapshot): ViewState | 'quit' {
  return BINDINGS.find(({ keys }) => keys.includes(key))?.apply(view, snapshot) ?? view;
}

export function keyHints(width: number): string {
  const hints = BINDINGS.map(({ hint }) => hint && `${strong(hint[0])} ${faint(hint[1])}`);
  return joinFitting(hints, '  ', width);
}
