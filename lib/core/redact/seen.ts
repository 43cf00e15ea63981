// Secrets that come with nothing around them to say what they are, unless their source is looked at too:
// what a tool took or gave, and the answer to a question.
import type { Candidate } from './rule.ts';
import { isLiteral, isNoWord, looksChosen } from './values.ts';

const BYTES_READ = 256 * 1024;
const MOST_EXCERPTS = 200;
const MARGIN = 200;
const SIGN = String.raw`\\?["']?(?:[=>]|(?: ?[:=] ?|,?\\n +value: )(?![\w.]+[(,;)<[]|string))`;
const AFTER_NAME = String.raw`(?<![^_eis-]key)\w{0,30}(?:${SIGN}\\?["']?[^\s"'\\]{4}|(?: is)? [a-z]*[\d!@#$%])`;
/** Rough forms of the rules, for JSON text: what must follow a hint. Looking for hints is much quicker than a pattern. */
const PLACES = Object.entries({
  'pass,pwd,secret,token,key,mnemonic': new RegExp(AFTER_NAME, 'y'),
  '://': /[^\s/:@"]{0,100}:[^\s/"]{1,100}@/y,
  ':543,:*:,bearer ': /\S{8}/y,
  'mysql,sshpass,curl,redis-cli': / (?:[^\s"]{1,200} ){0,12}-[pua]/y,
}).flatMap(([hints, rest]) => hints.split(',').map((hint) => ({ hint, rest })));
/** A field becomes a line of the form `name=value`. */
const FROM_JSON: Record<string, string> = { '":"': '=', '"': '\n', '\\n': '\n', '\\r': '\r', '\\t': '\t' };

/** The places in a transcript's line where a secret may stand, as plain text. Most lines have none, and stay unparsed. */
export function excerptsIn(line: Buffer): Set<string> {
  const json = line.toString('latin1', 0, BYTES_READ).toLowerCase();
  const excerpts = new Set<string>();
  for (const { hint, rest } of PLACES) {
    for (let at = json.indexOf(hint); at >= 0 && excerpts.size < MOST_EXCERPTS; at = json.indexOf(hint, at + 1)) {
      rest.lastIndex = at + hint.length;
      if (!rest.test(json)) continue;
      const lead = json.slice(Math.max(0, at - MARGIN), at).replace(/^.*\\n/, '');
      const tail = json.slice(rest.lastIndex, rest.lastIndex + 2 * MARGIN).replace(/\\n.*/, '');
      const excerpt = line.toString('utf8', at - lead.length, rest.lastIndex + tail.length);
      excerpts.add(excerpt.replace(/\\.|":"|"/g, (mark) => FROM_JSON[mark] ?? mark.slice(1)));
    }
  }
  return excerpts;
}

/** Words, an argument, a call, a template or only signs. */
const EXPRESSION = /\s|^[a-z_]+=[a-z_]*$|\.\w+\(|%s|^\W+$/;

/** Source code gives names, labels and expressions to `password` too. To learn those would mask them everywhere. */
export function isData({ value, isQuoted, groups, after }: Candidate): boolean {
  const { name = '', qualifier = '', sign, verb } = groups;
  const endsLine = /^["']?[ \t]*(?:[\r\n#\\]|$)/.test(after);
  const isSetting = endsLine && (sign === '=' || (sign === ': ' && !isQuoted));
  if (isSetting && /^[A-Z\d_]+$/.test(name + qualifier)) return true;
  const mayBeCode = sign !== undefined && !isQuoted;
  if (EXPRESSION.test(value) || (mayBeCode && !endsLine && !(sign === '=' && /^[;& ]/.test(after)))) return false;
  if (mayBeCode && sign === ' = ') return looksChosen(value) && !/^[a-z]\w*_\w+$/.test(value);
  return isNoWord(value) || (!verb && /^[a-z-]+$/.test(value));
}

const NAMES_SECRET = /\b(?:pass(?:word|phrase|code)|token|api[ _]key|secret|pin)\b[^.?!\n]{0,80}[.?:][^\n]{0,120}\s*$/i;
const ASKS_FOR_IT = /\b(?:what(?:'s| is)|paste|enter|type|send|give|provide|share|tell me|need)\b[^.?!\n]{0,60}$/i;
const NO_ANSWER = /^(?:yes|yeah|nope|none|okay|sure|done|skip|stop|cancel|continue|proceed|later|thanks)$|^\/|\?$/i;

/** The words of a short answer that may be the password which the end of a reply asked for. */
export function answeredSecrets(reply: string, answer: string): string[] {
  const [question, words] = [reply.slice(-400), answer.slice(0, 400).trim().split(/\s+/)];
  const at = words.length <= 6 ? question.search(NAMES_SECRET) : -1;
  const isWhole = at >= 0 && words.length === 1 && ASKS_FOR_IT.test(question.slice(0, at));
  const bare = at < 0 ? [] : words.map((word) => word.replace(/^["'`]|["'`.,]+$/g, ''));
  return bare.filter((word) => isLiteral(word) && (looksChosen(word) || (isWhole && !NO_ANSWER.test(word))));
}
