// npm runs this before it packs the project, which it also does to install it from a git URL.
import { execSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';

const root = process.cwd();
const {
  npm_config_global_prefix: prefix = '',
  npm_package_name: name = '',
  _PACOTE_NO_PREPARE_: isInner,
} = process.env;

// With --global, npm installs none of the packages that the build needs.
if (!existsSync(join(root, 'node_modules/esbuild'))) {
  execSync('npm ci --global=false --location=project --prefix=. --include=dev --ignore-scripts', {
    stdio: ['ignore', 2, 2],
  });
}
await import('./build.mjs');

// Instead, it links its temporary clone into the global folder, and would then unpack into that doomed link.
if (basename(root).startsWith('git-clone') && !isInner) {
  for (const place of [join(prefix, 'lib/node_modules', name), join(prefix, 'node_modules', name)]) {
    if (!existsSync(place) || !lstatSync(place).isSymbolicLink() || realpathSync(place) !== realpathSync(root))
      continue;
    unlinkSync(place);
    mkdirSync(place);
  }
}
