import { execFileSync } from 'node:child_process';

/** Tests run the bundles that users get. */
export default function build() {
  execFileSync(process.execPath, ['scripts/build.mjs'], { stdio: 'inherit' });
}
