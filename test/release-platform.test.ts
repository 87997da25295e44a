import { expect, test } from 'vitest';
import { platformOf } from '../bin/release/platform.js';

/** As readelf describes it. */
const binary = (versions, libraries = ['libc.so.6'], machine = 'Advanced Micro Devices X86-64') =>
  [
    `  Machine:                           ${machine}`,
    ...libraries.map((name) => ` 0x0000000000000001 (NEEDED)             Shared library: [${name}]`),
    ...versions.map((name) => `  0x0010:   Name: ${name}  Flags: none  Version: 13`),
  ].join('\n');

test.each([
  [['GLIBC_2.9'], ['GLIBC_2.17'], 'manylinux_2_17_x86_64'],
  [['GLIBC_2.28', 'GLIBC_2.3.4'], ['GLIBC_2.25', 'CXXABI_1.3.11'], 'manylinux_2_28_x86_64'],
  [['GLIBC_2.28'], ['GLIBC_2.34'], 'manylinux_2_34_x86_64'],
  [['GLIBC_2.17'], ['GLIBCXX_3.4.26'], 'manylinux_2_31_x86_64'],
])('%j beside %j is %s', (first, second, tag) => {
  expect(platformOf({ a: binary(first), b: binary(second) }).wheelTag).toBe(tag);
});

test.each([
  [binary([], ['libnode.so.108', 'libc.so.6']), 'node needs libnode.so.108'],
  [binary([], ['libc.musl-x86_64.so.1']), 'node needs libc.musl'],
  [binary(['GLIBC_2.99']), 'allows GLIBC_2.99'],
  [binary(['GLIBC_ABI_DT_RELR']), 'node needs GLIBC_ABI_DT_RELR'],
  [binary([], [], 'RISC-V'), 'node is for RISC-V'],
  [binary([], [], 'AArch64'), 'both aarch64 and x86_64'],
])('a binary that no tag would be true of is refused (%#)', (node, message) => {
  expect(() => platformOf({ node, addon: binary([]) })).toThrow(message);
});
