import { Box, type Key, Transform, useInput } from 'ink';
import type { ReactElement } from 'react';
import type { Frame, Panel } from '../frame.ts';

export interface FrameViewProps {
  frame: Frame;
  /** Missing when there is no keyboard. */
  onKey?: (key: string) => void;
}

const NAMED_KEYS: readonly [keyof Key, string][] = [
  ['upArrow', 'up'],
  ['downArrow', 'down'],
  ['pageUp', 'pageUp'],
  ['pageDown', 'pageDown'],
  ['home', 'home'],
  ['end', 'end'],
  ['tab', 'tab'],
];

function keyNames(input: string, key: Key): string[] {
  const named = NAMED_KEYS.find(([flag]) => key[flag]);
  if (named) return [named[1]];
  if (key.ctrl || key.meta) return [`${key.ctrl ? 'ctrl' : 'alt'}+${input}`];
  // Over a slow link, several keys arrive as one piece of text.
  return [...input].map((char) => (char === '\x03' ? 'ctrl+c' : char === '\t' ? 'tab' : char));
}

export function FrameView({ frame, onKey }: FrameViewProps): ReactElement {
  useInput(
    (input, key) => {
      for (const name of keyNames(input, key)) onKey?.(name);
    },
    { isActive: onKey !== undefined },
  );
  return (
    <Box flexDirection="column">
      {frame.map((band, row) => (
        <Box key={row}>
          {band.map((each, column) => (
            <PanelView key={column} {...each} />
          ))}
        </Box>
      ))}
    </Box>
  );
}

/** Ink measures a constant dot a line, and the real lines replace the dots after layout. */
function PanelView({ width, lines }: Panel): ReactElement {
  return (
    <Box width={width} height={lines.length} flexShrink={0}>
      <Transform transform={(_, index) => lines[index] ?? ''}>{lines.map(() => '.').join('\n')}</Transform>
    </Box>
  );
}
