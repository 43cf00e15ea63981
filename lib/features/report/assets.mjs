// Compiles the page's script and styles. The build runs this once, and bundles its strings in its place.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

async function compile(name) {
  const entryPoints = [fileURLToPath(new URL(`page/${name}`, import.meta.url))];
  const { outputFiles } = await build({ entryPoints, bundle: true, minify: true, target: 'es2022', write: false });
  return outputFiles[0].text;
}

export const [script, style] = await Promise.all(['main.ts', 'style.css'].map(compile));
export const frame = readFileSync(new URL('page/frame.html', import.meta.url), 'utf8');
