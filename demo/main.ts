// `npm start`: replays Friday's sample through the bundled hooks, and shows what Monday's session is handed.

import { splitFrontMatter } from '../lib/core/format/sheet.ts';
import { dayFile, LONG_MEMORY, MEMORY_FOLDER } from '../lib/core/system/layout.ts';
import { print, styled } from '../lib/entry/cli/shared.ts';
import { friday, inBakery, monday, setClock } from './bakery.ts';
import { playFriday } from './friday.ts';

const WIDTH = Math.max(40, Math.min(process.stdout.columns || 120, 120));

function wrapped(line: string): string {
  if (line.length <= WIDTH - 2) return line;
  const rows = line.match(new RegExp(`\\S.{0,${WIDTH - 5}}(?= |$)|\\S+`, 'g')) ?? [];
  return (line.startsWith(' ') ? '  ' : '') + rows.join(/^[- ]/.test(line) ? '\n    ' : '\n  ');
}

function show(title: string, text: string): void {
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  const body = lines.map((line) => `  ${line.startsWith('#') ? styled('bold', line) : wrapped(line)}`);
  print('', styled('green', title), ...body);
}

/** As a Markdown viewer shows it. */
const visible = (file: string): string => splitFrontMatter(file).body.replace(/ ?<!--.*?-->/g, '');

await inBakery((scratch) => {
  // A reader such as `head` may stop listening.
  process.stdout.on('error', () => undefined);
  print('Replaying a Friday afternoon (demo/friday.ts) through the real hooks, in a scratch project, with no model.');
  print(styled('dim', 'The files are shown without their front matter and the comments that hold ids.'));
  playFriday(scratch, friday);

  const [day, long] = [`${MEMORY_FOLDER}/${dayFile(friday)}`, `${MEMORY_FOLDER}/${LONG_MEMORY}`];
  show(`1. On Friday, each turn is written down in ${day}`, visible(scratch.read(day)));
  show(`2. What lasts is condensed into ${long}`, visible(scratch.read(long)));

  setClock(scratch, `${monday}T09:00Z`);
  const { context, notice } = scratch.session().start();
  show('3. On Monday, a new session starts. The agent is handed those facts, and this', context);
  show('4. You see one line', notice);
  print('', 'The scratch project is removed. README.md says how to set up your own.');
});
