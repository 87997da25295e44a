// Works out what a machine must have to run some binaries, from the binaries themselves.
import { execFileSync } from 'node:child_process';

/** The parts of glibc and of GCC's run time. Every manylinux system has them. */
const SYSTEM_LIBRARY = /^(lib(c|m|dl|rt|pthread|stdc\+\+|gcc_s)|ld-linux-[\w-]+)\.so\.\d+$/;

/** readelf's name for each, and Python's. */
const MACHINES = new Map([
  ['Advanced Micro Devices X86-64', 'x86_64'],
  ['AArch64', 'aarch64'],
]);

/** A tag names only glibc, yet promises a libstdc++ and a libgcc too. These are the newest symbols that each allows. */
const MANYLINUX = [
  { GLIBC: '2.17', GLIBCXX: '3.4.19', CXXABI: '1.3.7', GCC: '4.7.0' },
  { GLIBC: '2.28', GLIBCXX: '3.4.24', CXXABI: '1.3.11', GCC: '7.0.0' },
  { GLIBC: '2.31', GLIBCXX: '3.4.28', CXXABI: '1.3.12', GCC: '7.0.0' },
  { GLIBC: '2.34', GLIBCXX: '3.4.29', CXXABI: '1.3.13', GCC: '7.0.0' },
  { GLIBC: '2.39', GLIBCXX: '3.4.32', CXXABI: '1.3.14', GCC: '13.0.0' },
];

const byVersion = new Intl.Collator('en', { numeric: true }).compare;

/** @param {string} path */
export const describeBinary = (path) =>
  execFileSync('readelf', ['--wide', '--file-header', '--dynamic', '--version-info', path], {
    encoding: 'utf8',
    env: { ...process.env, LC_ALL: 'C' },
    maxBuffer: 1 << 26,
  });

/** @param {Record<string, string>} binaries what `describeBinary` says of each, by its path */
export function platformOf(binaries) {
  const needs = Object.entries(binaries).map(([path, description]) => needsOf(path, description));
  const [machine, other] = new Set(needs.map((need) => need.machine));
  if (other) throw new Error(`the binaries are for both ${machine} and ${other}`);
  const versions = needs.flatMap((need) => need.versions).sort((a, b) => byVersion(a.version, b.version));
  const newest = Object.fromEntries(versions.map(({ family, version }) => [family, version]));
  const policy = MANYLINUX.find((allowed) =>
    Object.entries(allowed).every(([family, limit]) => byVersion(newest[family] ?? '0', limit) <= 0),
  );
  const symbols = Object.entries(newest).map(([family, version]) => `${family}_${version}`);
  if (!policy) throw new Error(`no manylinux tag known here allows ${symbols.join(', ')}`);
  return {
    machine,
    glibc: policy.GLIBC,
    symbols: symbols.sort(),
    wheelTag: `manylinux_${policy.GLIBC.replace('.', '_')}_${machine}`,
  };
}

/**
 * @param {string} path
 * @param {string} description
 */
function needsOf(path, description) {
  const machineName = description.match(/^\s*Machine:\s*(.*)$/m)?.[1] ?? 'an unknown machine';
  const machine = MACHINES.get(machineName);
  if (!machine) throw new Error(`${path} is for ${machineName}; only x86_64 and aarch64 can be packed`);
  const libraries = Array.from(description.matchAll(/\(NEEDED\).*\[(.*)\]/g), ([, name = '']) => name);
  const foreign = libraries.filter((name) => !SYSTEM_LIBRARY.test(name));
  if (foreign.length > 0)
    throw new Error(
      `${path} needs ${foreign.join(', ')}, which another machine may lack. Use an official build of Node, on glibc`,
    );
  const versions = Array.from(description.matchAll(/Name: (\S+)\s+Flags:/g), ([, name = '']) => {
    const [, family, version] = name.match(/^(GLIBC|GLIBCXX|CXXABI|GCC)_([\d.]+)$/) ?? [];
    if (!family || !version) throw new Error(`${path} needs ${name}, which no manylinux tag known here allows`);
    return { family, version };
  });
  return { machine, versions };
}
