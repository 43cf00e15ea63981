// Secrets told in a sentence: "the password is …", "use … as the password", "my API key is …".
import { PASSWORD_WORDS } from './assignments.ts';
import { type Candidate, type Rule, rulesFor, VALUE } from './rule.ts';
import { isLiteral, isOpaque, isStandIn, isTechnicalTerm, looksChosen, looksIssued } from './values.ts';

const NOUN = `(?:(?<password>${PASSWORD_WORDS})|(?<![a-z])(?<short>pass|pwd?|secret|credentials|creds|clave)|(?<issued>token|(?:api|access|secret|license|private)[ _-]?key)|key)`;
const VERB = "(?: (?:is|was|are|est|es|é|è|ist|lautet|це|это)|['’]s)(?: (?:now|still|just|actually))?:?";
const LINK = '(?: (?:is|was|should|will|be|been|has|set|reset|changed|to|as|now|->|[—–=→-])){1,4}:?|[:,]';
const QUALIFIER = String.raw` (?:for|to|of|on|in|de|du|para|für|від|для|от) (?:[^\s,;:]{1,40} ){0,4}?[^\s,;:]{1,40}?`;
const USER = String.raw`(?:[\w.@-]{1,60} \/ )?`;

/** What "the password is …" goes on to say when it gives no password. */
const DESCRIPTION =
  /^(?:\S{1,14}(?:ed|ing|ly|able|ible|ive|less|é)|\w{1,4}|wrong|right|short|blank|stale|false|plain|clear|exact|ready|stuck|[ru]\wset|known|shown|given|taken|[tw]here|below|above|again|(?:in|un)?(?:valid|válid|correct|secure|gültig)[aeo]?|empty|unknown|different|always|already|present|absent|shorter|longer|strong|weaker|hidden|written|public|private|secret|plain-?text|[bs]crypt|mandatory|random|simple|unique|enough|elsewhere|falsch|richtig|requis|obligato\w+)$/i;

function acceptsTold({ value, isQuoted, groups, after }: Candidate): boolean {
  if (isQuoted ? isStandIn(value) : !isLiteral(value)) return false;
  if (groups.issued) return looksIssued(value);
  if (!groups.password && !groups.short) return isOpaque(value);
  if (looksChosen(value)) return groups.password ? true : groups.verb !== undefined || isOpaque(value);
  if (!groups.password || !groups.verb || isTechnicalTerm(value)) return false;
  if (isQuoted || /^\d{4,}$/.test(value)) return true;
  const endsClause = /^(?:[.,;)]|\s*$|[ \t]*\r?\n| (?:and|but|so|for|on|if|[—–(-]))/.test(after);
  const standsAlone = endsClause || /^(?:[a-z]{12,}|\w+(?:-\w+){3,})$/i.test(value);
  return standsAlone && !DESCRIPTION.test(value.replace(/[?:]$/, ''));
}

const isChosenLiteral = ({ value }: Candidate): boolean => isLiteral(value) && looksChosen(value);

function isInPasswordColumn({ value, match: { input, index } }: Candidate): boolean {
  if (!isLiteral(value) || DESCRIPTION.test(value)) return false;
  const lines = input.slice(Math.max(0, index - 4000), index).split('\n');
  const column = (lines.pop() ?? '').split('|').length - 1;
  const header = lines[lines.findLastIndex((line) => !/\||-\+-/.test(line)) + 1];
  return /^[\s*`]*(?:\w+ )?pass(?:w(?:or)?d|phrase)[\s*`]*$/i.test(header?.split('|')[column] ?? '');
}

/** A word for a password; one that might be, with a verb; or one for a key, with a long word after it. */
const HINTS =
  /pass[wpc]|de passe|ña|senha|clave|wort|оль|(?:pass|pwd?|secret|cred[a-z]+)(?: is| was| are| for|['’]s)|(?:token|key|secret)[^\n]{1,120}?[\w+/-]{20}/;

const told = (lead: string): Rule => ({
  hints: HINTS,
  source: `${NOUN}${lead} \\(?${USER}${VALUE}`,
  accepts: acceptsTold,
});

/** "Password" in languages whose grammar the rules do not know. Within a few words of it, the value must look like one. */
const OTHER_WORDS =
  'wachtwoord,hasło,haslo,lösenord,salasana,adgangskode,passord,heslo,jelszó,şifre,parola,lozinka,geslo,contrasenya,' +
  'kata sandi,mật khẩu,κωδικός,סיסמה,كلمة المرور,كلمة السر,पासवर्ड,รหัสผ่าน,비밀번호,암호,口令,パスワード,密码,密碼,пароль';

export const PROSE_RULES: readonly Rule[] = [
  told(`(?:(?<verb>${VERB})(?! (?:set|reset|changed) to)|${LINK})?`),
  told(`${QUALIFIER}(?:(?<verb>${VERB})| [—–=-]|:| to)`),
  ...rulesFor(isChosenLiteral, {
    'the password,my password,as password': String.raw` (?:is|as) (?:the |my )?password(?<=(?:^|\s)(?<value>\S{6,80}) (?:is|as) (?:the |my )?password)`,
    ' / ': String.raw`(?:login(?: is|:) |\w@)[\w.@-]{1,60}\x60? \/ (?![\w.+-]+@\w[\w-]*\.[a-z])${VALUE}`,
    [OTHER_WORDS]: String.raw`(?:${OTHER_WORDS.replaceAll(',', '|')})[^\s\d:=：]{0,6}?(?: [^\s\d:=：]{1,20}){0,4}?(?: ?[:=：] ?| )(?=[!-~]{0,40}[\d!@#$%])${VALUE}`,
  }),
  {
    hints: /pass(?:w(?:or)?d|phrase)[\s*`]{0,40}\||\|[\s*`]{0,40}pass/,
    source: String.raw`(?<![^\n|])[ \x60*]{0,40}(?<exact>[^\s|\x60*]{4,100})[ \x60*]{0,40}(?![^\r\n|])`,
    accepts: isInPasswordColumn,
  },
  {
    hints: ['パスワード', '密码', '密碼'],
    source: `(?:パスワード|密码|密碼) ?[はが是为為:：] ?${VALUE}`,
    accepts: ({ value }) => isLiteral(value) && !isTechnicalTerm(value) && !DESCRIPTION.test(value),
  },
  {
    // A label, and below it a block of code with one word in it.
    hints: /(?:pass|ña|senha|wort|оль|secret|token|key)[^\n]{0,60}\n\s{0,8}```\w{0,12}\s{1,9}\S{4,200}\s{1,9}```/,
    source: String.raw`${NOUN}[^\n]{0,60}\n\s{0,8}\x60{3}\w{0,12}\r?\n[ \t]{0,8}(?<exact>\S{4,200})\s{1,9}\x60{3}`,
    accepts: ({ value, groups }) =>
      isLiteral(value) &&
      (groups.password || groups.short ? looksChosen(value) || /^[a-z]{8,}$/i.test(value) : looksIssued(value)),
  },
];
