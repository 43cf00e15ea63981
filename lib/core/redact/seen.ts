// Secrets that come with nothing around them to say what they are, unless their source is looked at too:
// what a tool took or gave, and the answer to a question.
import type { Candidate } from './rule.ts';
import { isLiteral, isNoWord, looksChosen } from './values.ts';

const BYTES_READ = 256 * 1024;
const MOST_EXCERPTS = 200;
const MARGIN = 200;

const NAMES = ['pass', 'pwd', 'secret', 'token', 'key', 'mnemonic'];
const SIGN = String.raw`\\?["']?(?:[=>]|(?: ?[:=] ?|,?\\n +value: )(?![\w.]+[(,;)<[]|string))`;
/** Rough forms of the rules, for JSON text: what must follow a hint. Looking for hints is ten times quicker. */
const PLACES: readonly [hints: string[], rest: RegExp][] = [
  [
    NAMES,
    new RegExp(String.raw`(?<![^_eis-]key)\w{0,30}(?:${SIGN}\\?["']?[^\s"'\\]{4}|(?: is)? [a-z]*[\d!@#$%])`, 'y'),
  ],
  [['://'], /[^\s/:@"]{0,100}:[^\s/"]{1,100}@/y],
  [[':543', ':*:', 'bearer '], /\S{8}/y],
  [['mysql', 'sshpass', 'curl', 'redis-cli'], / (?:[^\s"]{1,200} ){0,12}-[pua]/y],
];

/** The places in a transcript's line where a secret may stand, as plain text. Most lines have none, and stay unparsed. */
export function excerptsIn(line: Buffer): Set<string> {
  const json = line.toString('latin1', 0, BYTES_READ).toLowerCase();
  const excerpts = new Set<string>();
  for (const [hints, rest] of PLACES) {
    for (const hint of hints) {
      for (let at = json.indexOf(hint); at >= 0 && excerpts.size < MOST_EXCERPTS; at = json.indexOf(hint, at + 1)) {
        rest.lastIndex = at + hint.length;
        if (!rest.test(json)) continue;
        const before =
          json
            .slice(Math.max(0, at - MARGIN), at)
            .split('\\n')
            .at(-1) ?? '';
        const after = json.slice(rest.lastIndex, rest.lastIndex + 2 * MARGIN).split('\\n', 1)[0] ?? '';
        const excerpt = line.toString('utf8', at - before.length, rest.lastIndex + after.length);
        excerpts.add(excerpt.replace(/\\.|": ?"|"/g, fromJson));
      }
    }
  }
  return excerpts;
}

/** A field becomes a line of the form `name=value`. */
function fromJson(mark: string): string {
  if (mark.startsWith('"')) return mark === '"' ? '\n' : '=';
  return { n: '\n', r: '\r', t: '\t' }[mark.charAt(1)] ?? mark.charAt(1);
}

/** Words, an argument, a call, a template or only signs. */
const EXPRESSION = /\s|^[a-z_]+=[a-z_]*$|\.\w+\(|%s|^\W+$/;

/** Source code gives names, labels and expressions to `password` too. To learn those would mask them everywhere. */
export function isData({
  value,
  isQuoted,
  groups: { name = '', qualifier = '', sign, verb },
  after,
}: Candidate): boolean {
  const endsLine = /^["']?[ \t]*(?:[\r\n#\\]|$)/.test(after);
  const isSetting = endsLine && (sign === '=' || (sign === ': ' && !isQuoted));
  if (isSetting && /^[A-Z\d_]+$/.test(name + qualifier)) return true;
  const mayBeCode = sign !== undefined && !isQuoted;
  if (EXPRESSION.test(value) || (mayBeCode && !endsLine && !(sign === '=' && /^[;& ]/.test(after)))) return false;
  if (mayBeCode && sign === ' = ') return looksChosen(value) && !/^[a-z]\w*_\w+$/.test(value);
  return isNoWord(value) || (!verb && /^[a-z-]+$/.test(value));
}

const ASKS_FOR_SECRET =
  /\b(?<request>what(?:'s| is)|paste|enter|type|send|give|provide|share|tell me|need)?[^.?!\n]{0,60}\b(?:pass(?:word|phrase|code)|token|api[ _]key|secret|pin)\b[^.?!\n]{0,80}[.?:][^\n]{0,120}\s*$/i;
const NO_ANSWER =
  /^(?:y(?:es|eah|ep)|nope|none|okay|sure|done|skip|stop|cancel|continue|proceed|later|unknown|thanks)$/i;

/** The words of a short answer that may be the password which the end of a reply asked for. */
export function answeredSecrets(reply: string, answer: string): string[] {
  const words = answer.length < 200 ? answer.trim().split(/\s+/) : [];
  const asked = reply && words.length > 0 && words.length <= 6 ? ASKS_FOR_SECRET.exec(reply.slice(-400)) : null;
  const isWholeAnswer = words.length === 1 && !!asked?.groups?.request;
  return (asked ? words : [])
    .map((word) => word.replace(/^["'`]|["'`.,]+$/g, ''))
    .filter(
      (word) =>
        isLiteral(word) && (looksChosen(word) || (isWholeAnswer && !NO_ANSWER.test(word) && !/^\/|\?$/.test(word))),
    );
}
