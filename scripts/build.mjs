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
const slashCommandsApart = apart(/\/slash\/serve\.ts$/, './cli.cjs');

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

const hooks = readdirSync(join(root, 'hooks')).map((name) => basename(name, '.ts'));
const hooksEntry = `
  const hooks = { ${hooks.map((name) => `'${name}': () => require('./hooks/${name}.ts')`)} };
  module.exports = { run: (name) => hooks[name](), hasWorked: () => require('./lib/session/run-hook.ts').hasWorked };`;
const cliEntry = `
  if (require.main === module) require('./lib/cli/main.ts');
  else module.exports = require('./lib/slash/apart.ts');`;

/** In the form that lib/session/loader.ts reads. esbuild escapes what is not ASCII, except in regular expressions. */
async function bundleHooks() {
  const plugins = [frontMatterApart, slashCommandsApart];
  const [{ path, text }] = (await bundle('hooks', hooksEntry, { plugins, write: false })).outputFiles;
  const ascii = text.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  writeFileSync(path, `(function(require,module){${ascii}return module.exports})`);
}

mkdirSync(outdir, { recursive: true });
await Promise.all([
  bundleHooks(),
  ...hooks.map((name) =>
    bundle(name, `import { load } from './lib/session/loader.ts'; load(__dirname, '${name}', require);`),
  ),
  bundle('cli', cliEntry, {
    plugins: [frontMatterApart, pageCompiled],
    charset: 'utf8',
    banner: { js: '#!/usr/bin/env node' },
  }),
  bundle('front-matter', `export * from './lib/store/front-matter.ts';`),
]);
chmodSync(join(outdir, 'cli.cjs'), 0o755);
await buildPlugin(root);
