import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { viewOf } from '../../../src/formats/framing/bytes.ts';
import { findDate, readDate, readDateNs } from '../../../src/formats/framing/dates.ts';
import { readNumber } from '../../../src/formats/tables/cell-numbers.ts';
import { Column, emptyRow } from '../../../src/formats/tables/column.ts';
import { scanRow } from '../../../src/formats/tables/csv/cells.ts';
import { scanNumberRow } from '../../../src/formats/tables/csv/number-row.ts';
import { scanNumber } from '../../../src/formats/tables/csv/scan-number.ts';

function expectScansExactly(text) {
  const values = [];
  expect(scanNumber(text, 0, 46, values, 0)).toBe(text.length);
  expect(values[0], text).toBe(Number(text));
}

test('the fast scan gives the same double as Number', () => {
  const digits = (most) => fc.noBias(fc.bigInt(0n, 10n ** BigInt(most))).map(String);
  const spelled = fc
    .tuple(
      fc.constantFrom('', '-'),
      fc.nat(4).chain(digits),
      fc.integer({ min: 10, max: 20 }).chain(digits),
      fc.constantFrom('', '', 'e-05', 'E+3'),
    )
    .map(([sign, whole, fraction, exponent]) => `${sign}${whole}.${fraction}${exponent}`);
  fc.assert(fc.property(spelled, expectScansExactly), { seed: 1, numRuns: 10_000 });
  for (const tie of ['9007199254740993', '4503599627370497.5', '-0', '1e999', '5e-324']) expectScansExactly(tie);
});

test.each([
  ['-nan', Number.NaN],
  ['-Inf', -Infinity],
  ['1.#INF', Infinity],
  ['+.5', 0.5],
  ['−0.5', -0.5],
  ['(0.5)', -0.5],
  ['0.5-', -0.5],
  ['８５.１%', 0.851],
  ["1'234.5", 1234.5],
  ['0x10', undefined],
  ['1,23.4', undefined],
  ['10²', undefined],
  ['', undefined],
])('the number %j', (text, value) => expect(readNumber(text, '.')).toBe(value));

test.each([
  '2026-01-31T15:04:05',
  '2026-01-31 15:04:05,000',
  '2026/01/31 3:04:05 PM',
  '31.01.2026 15:04:05',
  '1/31/26 15:04:05',
  '31 Jan 2026 15:04:05',
  'January 31, 2026 15:04:05',
  'Sat Jan 31 15:04:05 2026',
  '20260131-150405',
])('%s is local time', (text) => {
  expect(readDate(text, 'month first')).toBe(new Date(2026, 0, 31, 15, 4, 5).getTime() / 1000);
});

test('a zone is honoured, and what is no date is none', () => {
  expect(readDate('2026-01-31T15:04:05.5-05:30', 'day first')).toBe(Date.UTC(2026, 0, 31, 20, 34, 5, 500) / 1000);
  expect(readDate('2026-01-31', 'day first')).toBeNaN();
  for (const text of ['2026-02-30 10:00', '0:01:23', 'run 1']) expect(readDate(text, 'day first')).toBeUndefined();
});

test('a time without a zone is local in a table, in a console line and in a span', () => {
  vi.stubEnv('TZ', 'Asia/Tokyo');
  onTestFinished(() => vi.unstubAllEnvs());
  const [text, sec] = ['2026-01-31T15:04:05.25', Date.UTC(2026, 0, 31, 6, 4, 5) / 1000];
  expect([readDate(text, 'day first'), findDate(`[${text}] step 1`)]).toEqual([sec + 0.25, sec + 0.25]);
  expect(readDateNs(`${text}0000001`)).toBe(BigInt(sec) * 1_000_000_000n + 250_000_001n);
});

test('a row read from its bytes equals the row read as text, or is left to that', () => {
  const digits = fc.stringMatching(/^\d{0,19}$/);
  const number = fc
    .tuple(fc.constantFrom('', '-'), fc.stringMatching(/^\d{0,3}$/), digits, fc.constantFrom('', '', '', 'e-05', 'E+3'))
    .map(([sign, whole, fraction, exponent]) => `${sign}${whole}.${fraction}${exponent}`);
  const odd = fc.oneof(digits, fc.stringMatching(/^[-+.e/:0-9 ]{0,8}$/));
  const cells = fc.array(fc.oneof({ arbitrary: number, weight: 6 }, odd), { minLength: 2, maxLength: 4 });
  const columns = ['a', 'b', 'c'].map((name) => Object.assign(new Column(name), { mark: '.' }));
  const shown = ({ width, texts, values }) => texts.slice(0, width).map((text, at) => text ?? values[at]);
  let taken = 0;
  const agrees = (row) => {
    const text = row.join();
    const [fast, plain] = [emptyRow(), emptyRow()];
    // Digits follow the line, so that reading past its end would show.
    if (!scanNumberRow({ view: viewOf(Buffer.from(`${text}1234`)), from: 0, to: text.length }, 44, columns, fast))
      return;
    scanRow(text, ',', columns, plain);
    expect(shown(fast), text).toEqual(shown(plain));
    taken++;
  };
  fc.assert(fc.property(cells, agrees), { seed: 1, numRuns: 5000 });
  expect(taken).toBeGreaterThan(500);
});
