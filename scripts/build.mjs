// Bundles the hooks and the command into dist/. Plain JavaScript, because it runs where tsx may not be installed.
import { chmodSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { buildPlugin } from './build-plugin.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const outdir = join(root, 'dist');
const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

/** Leaves a module to another file of dist/, which is loaded only when it is needed. */
const apart = (filter, path) => ({
  name: path,
  setup(bundler) {
    bundler.onResolve({ filter }, ({ importer }) => (importer.endsWith('.ts') ? { path, external: true } : undefined));
  },
});
const frontMatterApart = apart(/\/front-matter\.ts$/, './front-matter.cjs');
const commandsApart = apart(/\/(?:hook\/commands|sync\/restore)\.ts$/, './cli.cjs');

/** The page's script and styles are compiled now, so that the command carries them as text and needs no esbuild. */
const pageCompiled = {
  name: 'page-compiled',
  setup(bundler) {
    bundler.onLoad({ filter: /[\\/]report[\\/]assets\.mjs$/ }, async ({ path }) => ({
      contents: JSON.stringify({ ...(await import(pathToFileURL(path).href)) }),
      loader: 'json',
    }));
  },
};

const bundle = (name, contents, options = {}) =>
  build({
    stdin: { contents, resolveDir: root },
    outfile: join(outdir, `${name}.cjs`),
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
    define: { CARRYOVER_VERSION: JSON.stringify(version) },
    logLevel: 'warning',
    ...options,
  });

/** In the form that lib/entry/hook/loader.ts reads. */
async function bundleForLoader(name, contents, options, finish = (text) => text) {
  const [{ path, text }] = (await bundle(name, contents, { ...options, write: false })).outputFiles;
  writeFileSync(path, `(function(require,module){${finish(text)}return module.exports})`);
}

/** ASCII needs no decoding. esbuild escapes everything else itself, except in regular expressions. */
const asAscii = (text) =>
  text.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

const hooks = readdirSync(join(root, 'hooks')).map((name) => basename(name, '.ts'));
const LOADER = `import { load, runQuickly } from './lib/entry/hook/loader.ts';`;

const allHooks = `
  const hooks = { ${hooks.map((name) => `'${name}': () => require('./hooks/${name}.ts')`)} };
  module.exports = { run: (name) => hooks[name](), hasWorked: () => require('./lib/entry/hook/run-hook.ts').hasWorked };`;
const oneHook = (name) => `${LOADER} runQuickly(__dirname + '/hooks.cjs', '${name}', require, true);`;
const allCommands = `
  module.exports = {
    run: () => require('./lib/entry/cli/main.ts'),
    hasWorked: () => true,
    apart: () => require('./lib/entry/cli/hook-exports.ts'),
  };`;
// Of the commands, only search is run often enough to earn a cache.
const command = `${LOADER}
  const path = __dirname + '/commands.cjs';
  if (require.main !== module) module.exports = load(path, require).bundle.apart();
  else if (process.argv[2] === 'search') runQuickly(path, 'search', require, false);
  else load(path, require).bundle.run();`;

mkdirSync(outdir, { recursive: true });
await Promise.all([
  bundleForLoader('hooks', allHooks, { plugins: [frontMatterApart, commandsApart] }, asAscii),
  bundleForLoader('commands', allCommands, {
    plugins: [frontMatterApart, pageCompiled],
    charset: 'utf8',
  }),
  ...hooks.map((name) => bundle(name, oneHook(name))),
  bundle('cli', command, { banner: { js: '#!/usr/bin/env node' } }),
  bundle('front-matter', `export * from './lib/core/store/front-matter.ts';`),
]);
chmodSync(join(outdir, 'cli.cjs'), 0o755);
await buildPlugin(root);
