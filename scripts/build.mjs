// Bundles the hooks and the command into dist/. Plain JavaScript, because it runs where tsx may not be installed.
import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { buildPlugin } from './build-plugin.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const outdir = join(root, 'dist');
const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

/** The YAML parser is a file of its own, shared by all bundles and loaded only when it is needed. */
const frontMatterApart = {
  name: 'front-matter-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /\/front-matter\.ts$/ }, ({ kind }) =>
      kind === 'entry-point' ? undefined : { path: './front-matter.cjs', external: true },
    );
  },
};

const options = {
  absWorkingDir: root,
  outdir,
  outExtension: { '.js': '.cjs' },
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
};

const hooks = readdirSync(join(root, 'hooks')).map((name) => [basename(name, '.ts'), `hooks/${name}`]);
await Promise.all([
  build({ ...options, entryPoints: { ...Object.fromEntries(hooks), 'front-matter': 'lib/store/front-matter.ts' } }),
  build({ ...options, entryPoints: { cli: 'lib/cli/main.ts' }, banner: { js: '#!/usr/bin/env node' } }),
]);
chmodSync(join(outdir, 'cli.cjs'), 0o755);
await buildPlugin(root);
