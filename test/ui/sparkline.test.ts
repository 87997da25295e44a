import { expect, test } from 'vitest';
import { SparklineBuilder } from '../../src/store/sparkline-builder.ts';
import { unstyled } from '../../src/ui/text/style.ts';
import { sparkline } from '../../src/ui/widgets/sparkline.ts';

function draw(values, width) {
  const builder = new SparklineBuilder();
  builder.add(Float64Array.from(values));
  return unstyled(sparkline(builder.outline(), width));
}

const series = (length, valueAt) => Array.from({ length }, (_, at) => valueAt(at));

test('a ramp uses every level, and a short series leaves the rest blank', () => {
  expect(draw([0, 1, 2, 3, 4, 5, 6, 7], 10)).toBe('▁▂▃▄▅▆▇█  ');
});

test('a constant series is flat', () => {
  expect(draw([3e-4, 3e-4, 3e-4], 3)).toBe('▄▄▄');
});

test('NaN and infinity get their own mark', () => {
  expect(draw([1, Number.NaN, 2, Infinity], 4)).toBe('▁×█×');
});

test('one slow first step is marked, and does not flatten the rest', () => {
  expect(draw([500, ...series(15, (at) => 1 + (at % 2))], 16)).toBe('↑▁█▁█▁█▁█▁█▁█▁█▁');
});

test('one spike among a million points survives', () => {
  const drawn = draw(
    series(1e6, (at) => (at === 520_000 ? 50 : 1)),
    20,
  );
  expect(drawn).toBe(`${'▁'.repeat(10)}█${'▁'.repeat(9)}`);
});

test('the widest possible range still draws', () => {
  expect(draw([-Number.MAX_VALUE, 0, Number.MAX_VALUE], 3)).toBe('▁▅█');
});
