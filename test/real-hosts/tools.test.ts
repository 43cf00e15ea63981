// The other real programs that meet what `init` leaves: linters, PowerShell, an old Node and a new git.
import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shortHash } from '../../lib/core/text/hash.ts';
import { project, REPOSITORY } from '../support/project.ts';
import { start, work } from '../support/registered.ts';
import { fromConda, fromNpm, HOSTS, hasMicromamba } from './support/install.ts';

const ALL_HOSTS = ['--no-model', '--host', HOSTS.join()];
const LINTERS = [
  'eslint@9.39.1',
  '@eslint/js@9.39.1',
  'typescript-eslint@8.77.0',
  'typescript@5.9.3',
  'prettier@3.10.3',
];
const ESLINT_CONFIG = `import js from "@eslint/js";
import ts from "typescript-eslint";

export default [js.configs.recommended, ...ts.configs.recommended];
`;

// Prettier and Biome indent differently, so no project with any JSON in it satisfies the formatters of both.
test.each([
  ['prettier', '  ', []],
  ['biome', '\t', []],
  ['prettier', '  ', ['--vendor']],
])('a project that %s formats still passes it, ESLint, Biome and tsc (%j %j)', (formatter, indent, flags) => {
  const shop = project({ init: false });
  const modules = fromNpm(`linters-${shortHash(LINTERS.join(), 8)}`, LINTERS);
  symlinkSync(modules, join(shop.base, 'node_modules'));
  const biome = join(REPOSITORY, 'node_modules/.bin/biome');
  const tool = (name) => join(modules, '.bin', name);
  const json = (value) => `${JSON.stringify(value, null, indent)}\n`;
  shop.commit('Add the code', {
    'package.json': json({ name: 'shop', type: 'module' }),
    'tsconfig.json': json({
      compilerOptions: { strict: true, checkJs: true, noEmit: true, module: 'nodenext', skipLibCheck: true },
    }),
    'eslint.config.js': ESLINT_CONFIG,
    'cart.ts': 'export const total: number = 1;\n',
  });
  shop.carryover('init', ...ALL_HOSTS, ...flags);
  shop
    .session()
    .turn("Let's serve /a/* and /b/* from the cache, because they never change.", 'Both are cached.')
    .stop();
  start(shop);
  shop.carryover('report', 'html');
  const [items, longMemory] = [shop.items(), shop.longMemory];
  expect(items[0].text).toContain('/a/* and /b/*');

  const checks = [
    [tool('eslint'), '--max-warnings', '0', '.'],
    [tool('tsc')],
    [biome, formatter === 'biome' ? 'check' : 'lint', '--error-on-warnings', '.'],
    ...(formatter === 'prettier' ? [[tool('prettier'), '--write', '--list-different', '.']] : []),
  ];
  for (const [program, ...args] of checks) {
    const { code, stdout, stderr } = shop.run(program, args);
    expect(code, stdout + stderr).toBe(0);
    if (program !== biome) expect(stdout).toBe('');
  }
  expect([shop.items(), shop.longMemory]).toEqual([items, longMemory]);
  shop.carryover('uninstall');
  expect(shop.git('status', '--porcelain')).toBe('');
});

test('a project whose Prettier wants single quotes still passes it', () => {
  const shop = project({ init: false });
  shop.write('.prettierrc', '{ "singleQuote": true }\n');
  shop.carryover('init', ...ALL_HOSTS);
  const prettier = join(fromNpm(`linters-${shortHash(LINTERS.join(), 8)}`, LINTERS), '.bin/prettier');
  expect(shop.run(prettier, ['--list-different', '.'])).toMatchObject({ code: 0, stdout: '' });
});

test('a project with Biome 1 passes it in a clone, and beside the memory once that is ignored as init says', () => {
  const shop = project({ init: false });
  const program = join(fromNpm('biome-1.9.4', ['@biomejs/biome@1.9.4']), '.bin/biome');
  const biome = (cwd, ...args) => shop.run(program, args, { cwd });
  shop.write('package.json', '{\n\t"name": "shop"\n}\n');
  shop.carryover('init', ...ALL_HOSTS);
  biome('.', 'init');
  biome('.', 'check', '--write', '.');
  expect(shop.cli(['init']).stderr).toContain('Add ".memory" to `files.ignore`');
  shop.commit('Set Carryover up');
  shop.git('clone', '-q', '.', '../clone');
  expect(biome('../clone', 'ci', '.')).toMatchObject({ code: 0 });

  shop.write('biome.json', shop.read('biome.json').replace('"ignore": []', '"ignore": [".memory"]'));
  expect(shop.cli(['init']).stderr).toBe('');
  work(shop, 'search');
  expect(biome('.', 'ci', '.')).toMatchObject({ code: 0 });
});

test.runIf(hasMicromamba).each([[[]], [['--vendor']]])('PowerShell runs every registered command (%j)', (flags) => {
  const shop = project({ name: 'My Répo 日本語', init: [...ALL_HOSTS, ...flags] });
  const prefix = fromConda('powershell');
  const session = shop.session({ cwd: 'cart' });
  shop.write('cart/file', '');
  shop.note('Die Bäckerei öffnet früh', '--pin');
  const env = {
    DOTNET_ROOT: join(prefix, 'lib/dotnet'),
    POWERSHELL_TELEMETRY_OPTOUT: '1',
    POWERSHELL_UPDATECHECK: 'Off',
  };
  const pwsh = (command, payload) =>
    shop.run(join(prefix, 'bin/pwsh'), ['-NoProfile', '-Command', command], {
      cwd: 'cart',
      env,
      input: JSON.stringify(payload),
    });

  const files = ['.claude/settings.json', '.codex/hooks.json', '.gemini/settings.json'];
  for (const file of flags.length > 0 ? files.slice(0, 1) : files) {
    let told = '';
    for (const [event, groups] of Object.entries(JSON.parse(shop.read(file)).hooks)) {
      for (const { command, commandWindows = command } of groups.flatMap(({ hooks }) => hooks)) {
        const isClaude = file === files[0];
        if (isClaude && event === 'Stop') session.turn('Add search', 'Search is in.');
        const fields = { hook_event_name: event, prompt: 'Hello', ...(isClaude ? {} : { transcript_path: null }) };
        const { code, stdout, stderr } = pwsh(commandWindows, session.payload('prompt', fields));
        expect({ code, stderr }, commandWindows).toEqual({ code: 0, stderr: '' });
        if (event === 'SessionStart') told += JSON.parse(stdout).hookSpecificOutput?.additionalContext;
        if (event === 'Stop') expect(shop.texts('done')).toEqual([expect.stringContaining('Search is in')]);
      }
    }
    expect(told, file).toContain('Die Bäckerei öffnet früh');
  }
  expect(shop.files('cart')).toEqual(['file']);
});

function putOnPath(shop, prefix, name) {
  rmSync(join(shop.env.PATH, name));
  symlinkSync(join(prefix, 'bin', name), join(shop.env.PATH, name));
}

test.runIf(hasMicromamba)('under Node 18, the start, the command and doctor say that it is too old', () => {
  const shop = project();
  putOnPath(shop, fromConda('node-18', 'nodejs=18'), 'node');
  const tooOld = expect.stringMatching(/needs Node 20\.19 or later, but .* is v18/);
  expect(work(shop, 'search')).toEqual({ code: 0, stdout: '', stderr: '' });
  expect(JSON.parse(start(shop)).systemMessage).toEqual(tooOld);
  expect(shop.run('node', ['.claude/hooks/carryover/cli.cjs', 'log'])).toMatchObject({ code: 1, stderr: tooOld });
  expect(shop.cli(['doctor'])).toMatchObject({ code: 1, stdout: tooOld });
});

test.runIf(hasMicromamba)('in a reftable repository, the briefing has the branch and what has happened since', () => {
  const shop = project({ git: false, init: false });
  putOnPath(shop, fromConda('git', 'git>=2.45'), 'git');
  shop.git('init', '-q', '--ref-format=reftable', '-b', 'fix/cart');
  shop.carryover('init', '--no-model');
  expect(shop.note('Round the totals.', '--section', 'pending').branch).toBe('fix/cart');
  shop.commit('Start');
  work(shop, 'search', { branch: 'fix/cart' });
  shop.commit('Count the coupons', { 'coupons.ts': '' });
  expect(start(shop)).toContain('Count the coupons');
  shop.git('switch', '-qc', 'main', 'HEAD~');
  shop.commit('Paint the door');
  expect(start(shop)).toContain('unmerged branch fix/cart');
});
