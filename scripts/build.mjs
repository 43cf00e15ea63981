// Bundles the hooks and the command into dist/. Plain JavaScript, because it runs where tsx may not be installed.
import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { buildPlugin } from './build-plugin.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const outdir = join(root, 'dist');
const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

/** The YAML parser is a file of its own, shared by the bundles and loaded only when it is needed. */
const frontMatterApart = {
  name: 'front-matter-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /\/front-matter\.ts$/ }, ({ importer }) =>
      importer.endsWith('.ts') ? { path: './front-matter.cjs', external: true } : undefined,
    );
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
    plugins: [frontMatterApart],
    logLevel: 'warning',
    ...options,
  });

/** It needs most of what the command needs, and runs only when someone types a command. */
const SLOW_HOOK = 'slash-command';
const hooks = readdirSync(join(root, 'hooks'))
  .map((name) => basename(name, '.ts'))
  .filter((name) => name !== SLOW_HOOK);

await Promise.all([
  bundle(
    'hooks',
    `const hooks = { ${hooks.map((name) => `'${name}': () => require('./hooks/${name}.ts')`)} };
     module.exports = {
       run: (name) => hooks[name](),
       hasWorked: () => require('./lib/session/run-hook.ts').hasWorked,
     };`,
  ),
  ...hooks.map((name) =>
    bundle(name, `import { load } from './lib/session/loader.ts'; load(__dirname, '${name}', require);`),
  ),
  bundle('cli', `if (require.main === module) require('./lib/cli/main.ts'); else require('./hooks/${SLOW_HOOK}.ts');`, {
    banner: { js: '#!/usr/bin/env node' },
  }),
  bundle('front-matter', `export * from './lib/store/front-matter.ts';`),
]);
writeFileSync(join(outdir, `${SLOW_HOOK}.cjs`), "require('./cli.cjs');\n");
chmodSync(join(outdir, 'cli.cjs'), 0o755);
await buildPlugin(root);
