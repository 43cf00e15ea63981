const wrapped = (line) => line.replace(/(.{25,}?) (?=[a-z])/g, line.startsWith('- ') ? '$1\n  ' : '$1\n');

/** What editors, formatters and habits do to any Markdown file. */
export const WAYS_OF_SAVING = {
  'a BOM': (text) => `\ufeff${text}`,
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'mixed line endings': (text) => text.replace(/(.*\n.*)\n/g, '$1\r\n'),
  'UTF-16': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'big-endian UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  '* bullets': (text) => text.replace(/^( *)- /gm, '$1* '),
  'headings in capitals': (text) => text.replace(/^#{2,} [A-Za-z ]+$/gm, (heading) => heading.toUpperCase()),
  'headings with a colon': (text) => text.replace(/^#{2,} .*/gm, '$&:'),
  'underlined headings': (text) => text.replace(/^## (.*)/gm, '\n$1\n------'),
  'blank lines': (text) => `\n\n${text.replaceAll('\n', '\n\n')}`,
  'spaces at the ends of lines': (text) => text.replaceAll('\n', '  \n').trimEnd(),
  're-wrapped lines': (text) => text.replace(/^(?:- |[A-Z]).*/gm, wrapped),
};
