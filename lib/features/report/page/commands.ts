// The page cannot change the memory. It gives the command that does.
import type { PageItem } from '../page-data.ts';
import { data } from './data.ts';
import { button, type Child, element, fill } from './dom.ts';

const quoted = (word: string): string =>
  /^\w[\w.-]*$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;

function commandsFor({ id, section, text, status, isPersonal }: PageItem): Record<string, string> {
  const flags = `--replaces ${quoted(id)} --section ${section}${isPersonal ? ' --scope user' : ''}`;
  return {
    ...(status === 'open' && { Close: `close ${quoted(id)}` }),
    Correct: `note ${flags} -- ${quoted(text)}`,
    Drop: `drop ${quoted(id)}`,
  };
}

/** Buttons that copy a command, and the place where it is shown. */
export function commandButtons(item: PageItem): Child[] {
  if (item.status === 'replaced' || item.status === 'closed') return [];
  const output = element('output', {});
  const copy = async (label: string, command: string): Promise<void> => {
    const code = element('code', {}, command);
    const how = `${label === 'Correct' ? 'Change the text, and run' : 'Run'} it at the project's root.`;
    const copied = await navigator.clipboard?.writeText(command).then(
      () => 'Copied. ',
      () => '',
    );
    fill(output, code, copied, how);
    getSelection()?.selectAllChildren(code);
  };
  const buttons = Object.entries(commandsFor(item)).map(([label, command]) =>
    button(label, () => copy(label, `${data.program} ${command}`)),
  );
  return [element('div', { className: 'commands' }, ...buttons), output];
}
