// Writes the Claude Code plugin to dist/plugin/, from the bundles in dist/.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { importTypeScript } from './import-typescript.mjs';

/** A host that has the plugin loaded never sees half a file. */
function replaceFile(path, content) {
  const draft = `${path}.${process.pid}`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(draft, content);
  renameSync(draft, path);
}

const bundlesIn = (folder) => readdirSync(folder).filter((name) => name.endsWith('.cjs'));

export async function buildPlugin(root) {
  const [dist, plugin] = [join(root, 'dist'), join(root, 'dist/plugin')];
  const { pluginFiles } = await importTypeScript(join(root, 'lib/core/hosts/claude/plugin.ts'));
  const files = pluginFiles(JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')));
  const bundles = bundlesIn(dist);
  for (const name of bundles) replaceFile(join(plugin, 'hooks', name), readFileSync(join(dist, name)));
  for (const [path, text] of Object.entries(files)) replaceFile(join(plugin, path), text);
  for (const name of bundlesIn(join(plugin, 'hooks'))) {
    if (!bundles.includes(name)) rmSync(join(plugin, 'hooks', name), { force: true });
  }
}
