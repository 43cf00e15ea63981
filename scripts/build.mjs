// Bundles the hooks and the command into dist/, and the Claude Code plugin into dist/plugin/. Plain JavaScript, because
// it runs where tsx may not be installed.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');
const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

async function bundle(contents, options = {}) {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: root },
    write: false,
    bundle: true,
    minify: true,
    platform: 'node',
    target: 'node20',
    format: 'cjs',
    // The UMD build of jsonc-parser cannot be bundled.
    mainFields: ['module', 'main'],
    // js-yaml asks for it only to evaluate functions.
    external: ['esprima'],
    // A real import() would start the ES module loader.
    supported: { 'dynamic-import': false },
    define: { CARRYOVER_VERSION: JSON.stringify(manifest.version) },
    logLevel: 'warning',
    ...options,
  });
  return outputFiles[0].text;
}

/** An assets.mjs is evaluated now, so that the command carries what it exports as text and needs no esbuild. */
const withAssets = {
  name: 'assets',
  setup(bundler) {
    bundler.onLoad({ filter: /[\\/]assets\.mjs$/ }, async ({ path }) => ({
      contents: JSON.stringify({ ...(await import(pathToFileURL(path).href)) }),
      loader: 'json',
    }));
  },
};

const wanted = `
  export { BUNDLES, hookBundle } from './lib/core/system/layout.ts';
  export { pluginFiles } from './lib/core/hosts/claude/plugin.ts';`;
const { BUNDLES, hookBundle, pluginFiles } = await import(
  `data:text/javascript,${encodeURIComponent(await bundle(wanted, { format: 'esm', plugins: [withAssets] }))}`
);

/** Leaves a module of functions to another bundle, which is loaded when one of them is first called. */
const leaveTo = (file, filter) => ({
  name: file,
  setup(bundler) {
    bundler.onResolve({ filter: /\.packed$/ }, ({ path }) => ({ path, external: true }));
    bundler.onLoad({ filter }, ({ path }) => {
      const names = readFileSync(path, 'utf8').match(/(?<=^export (?:const|function) )\w+/gm);
      const lazy = (name) => `export const ${name} = (...args) => (other ??= require('./${file}')).${name}(...args);`;
      return { contents: `let other;${names.map(lazy).join('')}` };
    });
  },
});
const withoutFrontMatter = leaveTo(BUNDLES.frontMatter, /[\\/]front-matter\.ts$/);
const withoutRareWork = leaveTo(BUNDLES.commands, /[\\/]rare-work\.ts$/);

/** Most commands that could start a program never do, so execa is set up when it is first called. */
const withLateExeca = {
  name: 'execa',
  setup(bundler) {
    const late = (name) => `export const ${name} = (...args) => require('execa').${name}(...args);`;
    const contents = ['execa', 'execaSync'].map(late).join('');
    bundler.onResolve({ filter: /^execa$/, namespace: 'file' }, ({ path }) => ({ path, namespace: 'late' }));
    bundler.onLoad({ filter: /./, namespace: 'late' }, () => ({ contents, resolveDir: root }));
  },
};

/** ASCII needs no decoding. esbuild escapes everything else itself, except in regular expressions. */
const asAscii = (text) =>
  text.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** In the form that lib/entry/hook/loader.ts reads. */
const forLoader = (text) => `(function(require,module){${asAscii(text)}return module.exports})`;

const hooks = readdirSync(join(root, 'hooks')).map((name) => basename(name, '.ts'));

const hookEntry = (name) => `
  import './hooks/${name}.ts';
  import { hasWorked } from './lib/entry/hook/run-hook.ts';
  module.exports = { hasWorked: () => hasWorked };`;
const COMMANDS = `
  module.exports = {
    run: () => require('./lib/entry/cli/main.ts').finished,
    hasWorked: () => !process.exitCode,
    forHooks: () => require('./lib/entry/hook/rare-work.ts'),
  };`;
const LOADER = `
  const { start } = require('./lib/entry/hook/loader.ts');
  module.exports = start;
  if (process.mainModule === module) start(require('node:path').basename(__filename, '.cjs'));`;

const [commandsCode, frontMatter, loader, ...hooksCode] = await Promise.all([
  bundle(COMMANDS, { plugins: [withoutFrontMatter, withLateExeca, withAssets] }),
  bundle(`export * from './lib/core/store/front-matter.ts';`),
  // An old Node must get far enough to be told that it is too old.
  bundle(LOADER, { target: 'node12', banner: { js: '#!/usr/bin/env node' } }),
  ...hooks.map((name) => bundle(hookEntry(name), { plugins: [withoutFrontMatter, withoutRareWork] })),
]);
const program = {
  ...Object.fromEntries(hooks.map((name, at) => [hookBundle(name), forLoader(hooksCode[at])])),
  [BUNDLES.commands]: forLoader(commandsCode),
  [BUNDLES.frontMatter]: frontMatter,
  [BUNDLES.loader]: loader,
  ...Object.fromEntries([...hooks, 'cli'].map((name) => [`${name}.cjs`, loader])),
};

/** Whoever is running the program meanwhile never sees half a file. */
function replaceFile(path, content) {
  const draft = `${path}.${process.pid}`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(draft, content, { mode: content === loader ? 0o755 : 0o644 });
  renameSync(draft, path);
}

for (const folder of [dist, join(dist, 'plugin/hooks')]) {
  for (const [name, content] of Object.entries(program)) replaceFile(join(folder, name), content);
  for (const name of readdirSync(folder))
    if (/\.(?:cjs|packed)$/.test(name) && !program[name]) rmSync(join(folder, name));
}
for (const [path, text] of Object.entries(pluginFiles(manifest))) replaceFile(join(dist, 'plugin', path), text);
