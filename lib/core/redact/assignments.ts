// A value given to a name that says it is secret, in any language's syntax.
import { type Candidate, type Rule, VALUE } from './rule.ts';
import { isCode, isNoWord, isOpaque, isPath, isStandIn, looksChosen, looksGenerated, looksIssued } from './values.ts';

export const PASSWORD_WORDS = 'password|passphrase|passcode|mot de passe|contraseña|senha|passwort|kennwort|пароль';
const ENDING = String.raw`(?:[_-]?(?:prod|production|dev|staging|test|live|old|new|base|data|value|\d{1,2}))?`;
const NAME = `(?<name>${PASSWORD_WORDS}|passwd|pass|pwd?|secret|token|credentials?|creds|key|auth|sig(?:nature)?)${ENDING}`;
const CLOSING = String.raw`(?:\\?["'\x60]\]?|\*\*)?`;
const SIGN = String.raw`(?:: ?(?:string|str|String) ?=|:=|=>|[:=：](?![:=]))(?:\*\*(?= ))?`;

const PASSWORD = new RegExp(`(?:${PASSWORD_WORDS}|passwd|pwd|secret(?:[_-]?key)?|(?:_|^)pw|_pass)$`, 'i');
const CREDENTIAL = /(?:token|credentials?|(?:api|access|private|signing|encryption|account|license|master)[_ -]?key)$/i;
const NAME_OR_CALL = /^[A-Z_]+_(?:PASSWORD|SECRET|TOKEN|KEY|HERE)$|\($/;

const wholeNameOf = ({ before, groups }: Candidate): string =>
  `${/(?:api|access|private|license) $|(?<![\w-])[\w-]*$/i.exec(before)?.[0]}${groups.name}`;

const isPasswordName = (name: string): boolean => PASSWORD.test(name) || /[a-z]Pass$/.test(name);

/** `login(password=password)`, `secret = base64Secret` */
const isVariable = ({ value, groups, after }: Candidate): boolean =>
  /^(?:[a-z]\w*(?:Password|Secret|Token|Key|_password|_secret|_token|_key)|password|secret|token|pwd)$/.test(value) &&
  (/^\s?[,;)}]/.test(after) || groups.sign === ' = ');

function accepts(candidate: Candidate): boolean {
  const { value, isQuoted, after, groups } = candidate;
  if (value.length < 4 || isStandIn(value) || isPath(value)) return false;
  const [name, sign] = [wholeNameOf(candidate), groups.sign ?? ''];
  // In an env file or a flag, whatever follows the sign is the value.
  const isSetting = sign === '=' && /^(?:[A-Z\d_]+|--.*)$/.test(name) && !NAME_OR_CALL.test(value);
  const isData = isQuoted || isSetting;
  if (!isData && (isCode(value) || isVariable(candidate))) return false;
  const isOdd = isNoWord(value) || looksGenerated(value);
  if (isPasswordName(name) || (isSetting && name === 'PASS')) {
    if (/[\n|]/.test(sign)) return looksChosen(value) && !/[:=]/.test(value);
    // In prose and in code a bare word after "password:" is rarely the password. In YAML it is.
    const endsLine = /^[ \t]*(?:\r?\n|$)/.test(after);
    return isData || sign.includes('=') || isOdd || (endsLine && value.length >= 6);
  }
  if (sign.includes('\n') || /\s/.test(value)) return isOpaque(value);
  if (CREDENTIAL.test(name)) {
    const isRun = isData && /^(?:[a-z]{12,}|[A-Za-z]{16,})$/.test(value);
    return isRun || (value.length >= (isSetting ? 6 : 8) && isOdd && !/^[\d_,.]+$/.test(value));
  }
  if (/^(?:pass|creds|auth)$|(?:db|sql|redis|admin|root|user|smtp|mail|ftp)-pass$/i.test(name))
    return isOpaque(value) || (looksChosen(value) && !/^test/i.test(value));
  const isIssuedKey = /^[A-Z\d_]+_(?:KEY|AUTH|CREDS)$|signature$/i.test(name) || /[?&]$/.test(candidate.before);
  const isRandom = looksIssued(value) || looksGenerated(value);
  return isOpaque(value) || (isIssuedKey && isRandom && !/cache|idempot|public|primary|sort/i.test(name));
}

const acceptsAsAssigned = (candidate: Candidate): boolean =>
  accepts({ ...candidate, groups: { ...candidate.groups, sign: '=' } });

/** In `TOKEN_TTL` or `password_file`, the last word says what the value is, and it is not the secret. */
const ABOUT_A_SECRET =
  /[_-](?:file|path|dir|ur[il]|endpoint|host|name|id|arn|ref|env|var|type|kind|mode|header|prefix|field|label|length|len|size|count|limit|min|max|ttl|timeout|expir\w*|lifetime|days|seconds|at|policy|regex|pattern|algo\w*|method|encryption|hash\w*|version|enabled|required|error|message|issuer|audience|address|provider|store|backend|command|template|subject|input|selector|hint|placeholder)s?$/i;

const isAboutASecret = ({ groups }: Candidate): boolean =>
  ABOUT_A_SECRET.test((groups.qualifier ?? '').replace(/[A-Z][a-z]/g, '_$&'));

function acceptsQualified(candidate: Candidate): boolean {
  const { value, isQuoted, groups } = candidate;
  const { name = '', qualifier = '', sign } = groups;
  const isCamelCase = /[a-z]$/.test(name) && /^[A-Z]/.test(qualifier);
  if (!isCamelCase && !/^[_-]/.test(qualifier)) return false;
  if (isAboutASecret(candidate) || /^[\d_.,]+[a-z]{0,2}$|\s/.test(value)) return false;
  const isSetting = /^[A-Z\d_]+$/.test(qualifier) && /passw|pwd/i.test(name);
  // Code is full of names such as `tokenColor` and `passwordBox`, so there the value must say more.
  const isData = isQuoted || sign === '=' || !isCamelCase;
  const mayBeChosen = qualifier.startsWith('_') || (isData && /pass|pw|key/i.test(name));
  // Random letters may happen to form words, or be of one case.
  const isRun = isData && !/^key$/i.test(name) && /^(?!.*(?:passw|token|secret))[a-z\d]{16,}$/i.test(value);
  const isTelling = isRun || looksGenerated(value) || looksIssued(value) || (mayBeChosen && looksChosen(value));
  return (isSetting || isTelling) && accepts(candidate);
}

/** What leads from a variable's name to its default: a second argument, an operator, a block or a method. */
const OR_ELSE = String.raw`["'], ?(?:default ?= ?)?|["'\])]{0,3} ?(?:\|\||\?[?:]|or) ?|["']\) ?\{ ?|["']\){1,2}\s{0,24}\.(?:unwrap_or|(?:get)?orElse)\w{0,5}\((?:\|\w{0,8}\| ?)?(?:String::from\()?`;

export const ASSIGNMENT_RULES: readonly Rule[] = [
  {
    hints: /(?:pass(?!e[ds])|pw|ña|senha|wort|оль|secret|token|key|cred|auth|sig)[\w-]{0,18}[^\w\n]{0,24}[:=：|]/,
    source: String.raw`${NAME}${CLOSING}(?<sign>[ \t]{0,8}${SIGN}(?:(?: [|>]-?)?\r?\n[ \t]{0,12}(?!\w{1,40}:)|[ \t]{0,8})(?=\S)| {1,20}\| {1,20})${VALUE}`,
    accepts,
  },
  {
    // The name goes on to say whose secret it is: DB_PASS_READONLY, apiKeyStripe.
    hints: /(?:pass(?!e[ds])|pw|secret|token|key)[\w-]{2,60}\W{0,3}[:=]/,
    source: String.raw`(?<name>pass(?:w(?:or)?d|phrase)?|pwd?|(?:(?:api|access|private|secret)[_-]?)?key|secret|token)(?<qualifier>[\w-]{2,60})${CLOSING}(?<sign> ?${SIGN} ?)${VALUE}`,
    accepts: acceptsQualified,
  },
  {
    // A default for when the variable is not set: in code, in a shell, or in a Terraform block.
    hints:
      /(?:pass|pw|secret|token|cred|key)\w{0,30}(?:["'\])]{0,3} ?(?:,|\|\||\?[?:]|or |\{)|\W{2,27}(?:unwrap_|get)?or|:-)/,
    source: String.raw`${NAME}(?<qualifier>_[A-Z]{1,20})?(?:(?<=env\w{0,20}(?:(?:\.|::|\(\)\.)\w{1,12})?[.([]["']?\w{1,60})(?:${OR_ELSE})(?=["'])|(?<=\$\{\w{1,60}):-|(?<=variable "\w{1,60})" ?\{[^{}]{0,300}?\bdefault {0,20}= ?(?="))${VALUE}`,
    accepts: (candidate) => !isAboutASecret(candidate) && acceptsAsAssigned(candidate),
  },
  {
    kind: 'mnemonic',
    hints: ['mnemonic', 'seed phrase', 'seed_phrase', 'recovery phrase'],
    source: String.raw`(?:mnemonic|(?:seed|recovery)[ _]phrase)\w{0,20}${CLOSING}(?: ?[:=]| is:?)\s{0,2}["'\x60]?(?<exact>[a-z]{3,8}(?: [a-z]{3,8}){11,23})\b`,
  },
  {
    // The name and the value are two fields or arguments, as in Kubernetes, XML settings and setters.
    hints: /value["']? ?[:=]|\(["']/,
    source: String.raw`${NAME}(?:["']?,?\s{1,24}["']?value["']? ?[:=] ?|(?<=(?:define|setenv)\(["']\w{1,60})["'], ?(?=["'])|(?<=set\w{1,20})\((?=["']))${VALUE}`,
    accepts: acceptsAsAssigned,
  },
  {
    // A command stores it: `aws configure set NAME value`, `npm config set NAME value`, `setx NAME value`.
    hints: /\b(?:set(?:x|env)?|git config)(?: -\S+)? \S{0,100}(?:pass|pw|secret|token|cred|key|auth)/,
    source: String.raw`${NAME}(?<=\b(?:set(?:x|env)?|git config)(?: -\S{1,20})? \S{1,120})["']? (?:--value[ =])?(?!-)${VALUE}`,
    // In a sentence, "set DB_PASSWORD" goes on with a word.
    accepts: (candidate) => (candidate.isQuoted || looksChosen(candidate.value)) && acceptsAsAssigned(candidate),
  },
];
