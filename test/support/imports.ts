import { buildSync, transformSync } from 'esbuild';

const TYPE_IMPORT = /^(?:import|export)\b[^;'"`=()]*?\bfrom ['"]([^'"]+)['"]|\bimport\(['"]([^'"]+)['"]\)/gm;

const loaderFor = (path) => (path.endsWith('x') ? 'tsx' : 'ts');

/** What a module imports, each as `static` (loaded with it), `lazy` (loaded on demand) or `type` (never loaded). */
export function importsOf(path, source) {
  const { metafile } = buildSync({
    stdin: { contents: source, loader: loaderFor(path) },
    tsconfigRaw: { compilerOptions: { verbatimModuleSyntax: true, jsx: 'react-jsx' } },
    bundle: true,
    external: ['*'],
    format: 'esm',
    metafile: true,
    write: false,
  });
  const loaded = Object.values(metafile.outputs)
    .flatMap(({ imports }) => imports)
    .map(({ path, kind }) => ({ specifier: path, kind: kind === 'dynamic-import' ? 'lazy' : 'static' }));
  // esbuild drops the imports of types, so those are found in the text.
  const typesOnly = [...source.matchAll(TYPE_IMPORT)]
    .map((match) => ({ specifier: match[1] ?? match[2], kind: 'type' }))
    .filter(({ specifier }) => !loaded.some((other) => other.specifier === specifier));
  return [...loaded, ...typesOnly];
}

/** Those of `names` that the code uses as globals, not as local names or in strings and comments. */
export function globalsUsed(path, source, names) {
  const define = Object.fromEntries(names.map((name) => [name, `__global_${name}__`]));
  const { code } = transformSync(source, { loader: loaderFor(path), define });
  return names.filter((name) => code.includes(define[name]));
}
