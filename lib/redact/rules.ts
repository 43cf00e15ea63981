// Every repeat that can fail is bounded or starts at a word's edge, so that matching stays linear on any input.

export interface Rule {
  kind: string;
  /** Lower-case fragments, one of which every match holds. Most texts have none, and so never compile the pattern. */
  hints: readonly string[];
  /** The secret is the last group that matched, or else the whole match. */
  pattern: RegExp;
  accepts?: (secret: string, match: RegExpExecArray) => boolean;
}

const vendor = (kind: string, hints: string, pattern: RegExp): Rule => ({ kind, hints: hints.split(' '), pattern });

const VENDOR_RULES: Rule[] = [
  vendor('github', 'ghp_ gho_ ghu_ ghs_ ghr_ github_pat_', /(?:gh[pousr]_[A-Za-z0-9]{20}|github_pat_\w{20})\w*/g),
  vendor('gitlab', 'glpat- gldt- glrt- glptt-', /gl(?:pat|dt|rt|ptt)-[\w-]{16}[\w-]*/g),
  vendor('anthropic', 'sk-ant-', /sk-ant-[\w-]{16}[\w-]*/g),
  vendor('openai', 'sk-', /(?<![A-Za-z0-9])sk-(?=[\w-]{0,60}[A-Z0-9][A-Za-z0-9]{7})[\w-]{20}[\w-]*/g),
  vendor('stripe', 'k_live_ k_test_ whsec_', /(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{12}[A-Za-z0-9]*/g),
  vendor('aws', 'akia asia', /(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Z0-9])/g),
  vendor('google', 'aiza ya29. gocspx-', /(?:AIza|ya29\.|GOCSPX-)[\w-]{24}[\w-]*/g),
  vendor('slack', 'xox xapp-', /(?:xox[abeoprs]|xapp)-[\w-]{10}[\w-]*/g),
  vendor(
    'webhook',
    'hooks.slack. /webhooks/',
    /(?:hooks\.slack\.com\/\w{1,12}|\.com\/api\/webhooks)\/([\w/-]{20}[\w/-]*)/g,
  ),
  vendor('npm', 'npm_', /npm_[A-Za-z0-9]{30}[A-Za-z0-9]*/g),
  vendor('pypi', 'pypi-', /pypi-[A-Za-z0-9]{12}[\w-]{20}[\w-]*/g),
  vendor('huggingface', 'hf_', /\bhf_[A-Za-z0-9]{30}[A-Za-z0-9]*/g),
  vendor('sendgrid', 'sg.', /\bSG\.[\w-]{16,64}\.[\w-]{16}[\w-]*/g),
  vendor('telegram', ':aa', /\d{8,10}:AA[\w-]{30}[\w-]*/g),
  vendor('age', 'age-secret', /AGE-SECRET-KEY-[A-Z0-9]{20}[A-Z0-9]*/g),
  vendor(
    'token',
    'dop_v1 shpat_ shpss_ dckr_pat lin_api sbp_ gsk_ xai- pplx- hvs. ntn_ atatt',
    /\b(?:dop_v1_|shp(?:at|ss)_|dckr_pat_|lin_api_|sbp_|gsk_|xai-|pplx-|hvs\.|ntn_|ATATT)(?=[\w-]{0,40}\d)[\w=-]{24}[\w=-]*/g,
  ),
  vendor('jwt', 'eyj', /(?<![\w-])eyJ[\w-]{8}[\w-]*\.[\w-]{8}[\w-]*(?:\.[\w-]*)?/g),
];

/** A reference to a secret, or a stand-in for one. */
const NOT_A_VALUE =
  /^(?:\[secret:|\[private|\$[{(]|\$[A-Z_][A-Z0-9_]*$|\$[a-z_]+$|%\w+%|\{\{|\{\w*\}|<[^>]*>?$|[*x.•…_-]+$|(?:process\.env|import\.meta|os\.(?:environ|getenv)|env|secrets|config|settings|self|this|req|args|options)[.[(]|(?:your|my)[_-].*(?:key|token|secret|here)$|(?:true|false|null|nil|none|undefined|string|str|number|int|bool|boolean|required|optional|await|new|redacted)$)/i;
const CODE = /^[A-Za-z_][\w.]*[([<]|^[A-Za-z_]+(?:\.[A-Za-z_]+)+$|^[A-Z]+(?:_[A-Z]+)+$/;
const PATH = /^(?:~|\.{1,2})?\/[\w.-]+(?:\/[\w.-]+)*\/?$|^https?:\/\/|^[\w./-]+\.[a-z]{1,4}(?::\d+)?$/;

const isValue = (text: string): boolean => !NOT_A_VALUE.test(text);
const isPath = (text: string): boolean => PATH.test(text) && !(text.length >= 32 && /^[A-Za-z0-9/]+$/.test(text));
const isLiteral = (text: string): boolean => isValue(text) && !CODE.test(text) && !isPath(text);
/** Has a digit or a symbol, or changes case more often than a name does. */
const isNoWord = (text: string): boolean => /\d|.[!@#$%^&*+=?~]/.test(text) || looksRandom(text);

function entropy(text: string): number {
  const counts = new Map<string, number>();
  for (const character of text) counts.set(character, (counts.get(character) ?? 0) + 1);
  return [...counts.values()].reduce((sum, seen) => sum - (seen / text.length) * Math.log2(seen / text.length), 0);
}

function looksRandom(text: string): boolean {
  const sample = text.slice(0, 200);
  const runs = sample.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g)?.length ?? 0;
  return sample.length >= 12 && runs >= sample.length / 3.2 && entropy(sample) >= 3;
}

const NAMED = /password|passwd|passphrase|secret|pwd|\bpass\b|_pass\b/i;

/** Groups: the name, the separator, then the value in double quotes, in single quotes, or bare. */
function acceptsAssignment(value: string, match: RegExpExecArray): boolean {
  const [, name = '', separator = ''] = match;
  const quoted = match[5] === undefined;
  if (value.length < 4 || !(quoted ? isValue(value) && !isPath(value) : isLiteral(value))) return false;
  if (!NAMED.test(name)) {
    const isCredential =
      /token|credentials?|(?:api|access|private|signing|encryption|account|license|master).?key/i.test(name);
    return isCredential ? value.length >= 8 && isNoWord(value) && !/^[\d_,.]+$|\s/.test(value) : isOpaque(value);
  }
  // In prose and in code a bare word after "password:" is rarely the password. In an env file it is.
  const endsLine = /^[ \t]*(?:\r?\n|$)/.test(match.input.slice(match.index + match[0].length).slice(0, 40));
  return quoted || separator === '=' || isNoWord(value) || (endsLine && separator.trim() === ':' && value.length >= 8);
}

/** Random, and not a commit hash, a checksum or a UUID. */
const isOpaque = (value: string): boolean =>
  value.length >= 20 &&
  /[a-z]/.test(value) &&
  /[A-Z]/.test(value) &&
  !/^sha\d+-|^(?:toolu|msg|req)_|\s/.test(value) &&
  !isPath(value) &&
  looksRandom(value);

const SHAPE_RULES: Rule[] = [
  {
    kind: 'password',
    hints: ['://'],
    pattern: /:\/\/[^\s:/@]{0,200}:([^\s/]{1,300})@(?=[\w[])/g,
    accepts: isValue,
  },
  {
    kind: 'auth',
    hints: ['bearer ', 'basic ', 'authorization'],
    pattern:
      /(?:authorization\\?["']?[ \t]{0,4}[:=][ \t]{0,4}\\?["']?(?:[a-z]{3,10} )?|\b(?:bearer|basic) )([\w.~+/-]{8}[\w.~+/-]*=*)/gi,
    accepts: (value, [whole]) =>
      isLiteral(value) && (/^basic/i.test(whole) ? looksRandom(value) || value.endsWith('=') : isNoWord(value)),
  },
  {
    kind: 'cookie',
    hints: ['cookie:'],
    pattern: /cookie: ?([\w.-]{1,80}=[^\s"'`]{8}[^\s"'`]*(?: [\w.-]{1,80}=[^\s"'`]+){0,40})/gi,
  },
  {
    kind: 'password',
    hints: ['--pass', '-pass', '-token', '-secret', '-key'],
    pattern:
      /--[a-z-]{0,30}(?:password|passwd|pass|passphrase|token|secret|api-key|access-key) +(?:"([^"\n]{1,300})"|'([^'\n]{1,300})'|([^\s"'`-][^\s"'`]*))/g,
    accepts: (value) => isLiteral(value) && !/^(?:flag|option|argument|and|or|is|to|on|in|for|with)\W?$/.test(value),
  },
  {
    kind: 'password',
    hints: ['mysql', 'mariadb', 'sshpass', 'curl ', 'login ', 'redis-cli'],
    pattern:
      /(?:(?:mysql|mariadb)[^\n]{0,200}? -p|sshpass -p ?|docker login[^\n]{0,200}? -p |redis-cli[^\n]{0,200}? -a |curl[^\n]{0,300}? (?:-u|--user) ?["']?[^\s:]{1,100}:)["']?([^\s"'`]+)/g,
    accepts: isValue,
  },
  {
    kind: 'password',
    hints: ['pass', 'pwd', 'secret', 'token', 'key', 'credential', 'auth', 'sig='],
    pattern:
      /((?:\b|_)pass\b|password|passwd|passphrase|pwd|secret(?:[_-]?key(?:_base)?)?|token|credentials?|(?:(?:api|access|private|signing|encryption|account|license|master)[_ -]?)?key|auth|\bsig)(?:\\?["'`]|\*\*)?([ \t]{0,8}(?::=|=>|[:=：](?![:=]))(?:\*\*)?[ \t]{0,8})(?:\\?["`]((?:[^"`\\\n]|\\[^"\n]){1,2000})\\?["`]|'([^'\n]{1,2000})'|["']?([^\s"'`]{1,4000}))/gi,
    accepts: acceptsAssignment,
  },
  {
    kind: 'password',
    hints: ['<password>', 'identified by', "password '"],
    pattern: /<password>([^<\n]{1,300})<|(?:identified by|password) '([^'\n]{1,300})'/gi,
    accepts: isValue,
  },
  {
    kind: 'password',
    hints: ['pass', 'contraseña', 'kennwort', 'парол', 'パスワード', '密码', 'secret', 'token', 'key'],
    pattern:
      /(?:(password|passphrase|passcode|mot de passe|contraseña|passwort|kennwort|пароль)|secret|token|key)(?: (?:for|to|of|on) [^\n,;]{1,40}?)?(?: (is|was|est|es|ist|lautet|to|—)(?: now)?:?)? (?:["'`]([^"'`\n]{4,300})["'`]|([!-~]{4,4000}))|(パスワード|密码) ?[はが是为:：] ?[「“"]?([!-~]{4,300})/gi,
    accepts: acceptsSpoken,
  },
  {
    kind: 'token',
    hints: ['='],
    pattern: /\b[A-Z][A-Z0-9_]{2,60} ?= ?["']?([\w+/-]{24}[\w+/-]*=*)/g,
    accepts: isOpaque,
  },
];

/** What "the password is …" goes on to say when it gives no password. */
const DESCRIPTION =
  /^(?:\w+(?:ed|ing|ly)|\w{1,5}|empty|invalid|incorrect|correct|visible|secure|unknown|different|always|already|present|absent|unset|shorter|longer|strong|hidden|written|public|secret|hard-coded|plain-?text|base64|bcrypt|sha-?\d+|utf-?8|argon2\w*)$/i;

/** "the password is hunter2", "my API key is 9fQ…" */
function acceptsSpoken(value: string, match: RegExpExecArray): boolean {
  const [, passwordWord, verb, quoted, , cjkWord] = match;
  const bare = value.replace(/[.,;:)]+$/, '');
  if (!isLiteral(bare)) return false;
  if (cjkWord) return true;
  if (!passwordWord)
    return isOpaque(bare) || (verb !== undefined && bare.length >= 16 && looksRandom(bare) && !/-.{4}-/.test(bare));
  if (verb === undefined || verb === 'to') return bare.length >= 6 && isNoWord(bare) && !DESCRIPTION.test(bare);
  return quoted !== undefined || !DESCRIPTION.test(bare) || /^\d+$/.test(bare);
}

const PRIVATE_KEY: Rule = {
  kind: 'private-key',
  hints: ['private key'],
  // The body is taken piece by piece, so a key that was cut short goes too, and the prose after it stays.
  pattern:
    /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:(?:[\s>]|\\[nr]){0,40}(?:[A-Za-z0-9+/=]{16,4000}|(?:Proc-Type|DEK-Info|Version|Comment): [^\n]{1,200})){0,400}(?:(?:[\s>]|\\[nr]){0,40}(?:[A-Za-z0-9+/=]{1,15}(?:\s|\\[nr]){0,8}){0,2}-----END [A-Z0-9 ]{1,50}-----|\r?\n[A-Za-z0-9+/=]{1,15}(?=\r?\n|$))?/g,
};

/** Specific kinds come first: a later rule leaves a handle alone. */
export const RULES: readonly Rule[] = [PRIVATE_KEY, ...VENDOR_RULES, ...SHAPE_RULES];
