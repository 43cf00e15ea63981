// What a value looks like: a stand-in, code, a path, a word, something a person chose, or something random.

const STAND_IN =
  /^(?:\[(?:private|redacted|hidden|forgotten)|\$[{(]|\$[A-Z_][A-Z0-9_]*$|\$[a-z_]+(?:[A-Z][a-z]+)*$|\$env:|%\w+%|%s$|[{#]\{|\{[\w.]*\}?$|<[^>]*>?$|[*x.•…_|>-]+$|(?:process\.env|import\.meta|os\.(?:environ|getenv)|env|secrets|config|settings|self|this|req|args|options)[.[(]|(?:your|my)[_ -].*(?:key|token|here)$|your[_ -]?(?:password|secret)$|(?:true|false|null|nil|none|undefined|string|str|bytes|typeof|unknown|number|int|bool|boolean|required|optional|await|new|redacted)$)/i;
const CODE = /^[A-Za-z_][\w.]*[([<]|^[A-Za-z_]+(?:\??\.[A-Za-z_]+)+$|^[A-Z]+(?:_[A-Z]+)+$|^[([{]/;
const PATH =
  /^(?:~|\.{1,2})?\/[\w.-]+(?:\/[\w.-]+)*\/?$|^https?:\/\/|^[A-Z]:\\|^[\w.-]+\/[\w./-]+\.[a-z]{1,4}(?::\d+)*$/;
const FILE_NAME = /^[\w.-]+\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|php|json|ya?ml|toml|txt|md|pem|key|env|sh)(?::\d+)*$/;
const TECHNICAL_TERM =
  /^(?:base\d\d|sha-?\d+|md5|utf-?\d+|argon2\w*|pbkdf2\S*|aes-?\d+\S*|[hre]s\d{3}|oauth2?|tls(?:v?\d\S*|[_-]\S*)?|1password|v?\d+(?:\.\d+)+|\d+[-+]?[a-z]{1,10})$/i;

export const isStandIn = (text: string): boolean => STAND_IN.test(text);
export const isCode = (text: string): boolean => CODE.test(text);
/** Base64 has slashes too. */
const looksEncoded = (text: string): boolean =>
  looksRandom(text) || /^\/(?=.*\d)(?=.*[A-Z])[A-Za-z\d]{32,200}$/.test(text);
export const isPath = (text: string): boolean =>
  (PATH.test(text) || FILE_NAME.test(text)) && !(text.length >= 32 && !text.includes('.') && looksEncoded(text));
export const isLiteral = (text: string): boolean => !isStandIn(text) && !isCode(text) && !isPath(text);
export const isTechnicalTerm = (text: string): boolean => TECHNICAL_TERM.test(text);

/** Has a digit or a symbol, or changes case more often than a name does. */
export const isNoWord = (text: string): boolean => /\d|.[!@#$%^&*+=?~]/.test(text) || looksRandom(text);

/** Letters with digits or symbols, as people make passwords. */
export const looksChosen = (text: string): boolean =>
  text.length >= 6 && /[A-Za-z]/.test(text) && isNoWord(text.replace(/\?$/, '')) && !isTechnicalTerm(text);

const isPronounceable = (run: string): boolean => /[aeiouy]/.test(run) && !/[^aeiouy]{4}/i.test(run);

/** Names are made of words, however they are joined; a random string seldom forms one. */
function looksRandom(text: string): boolean {
  if (text.length < 12) return false;
  const sample = text.slice(0, 200);
  const runs = sample.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  const words = runs.filter((run) => run.length > 2 && isPronounceable(run));
  const wordShare = words.join('').length / sample.length;
  // The more often it changes between cases and digits, the more chance words it may hold.
  const changes = runs.length / sample.length;
  return changes >= 0.25 && wordShare < changes * 1.6 && new Set(sample).size >= 8;
}

/** Too short to tell by itself, but enough beside a name such as `STRIPE_KEY`. A name is mostly longer words. */
export function looksGenerated(text: string): boolean {
  if (!/^(?=.*[a-z])(?=.*[A-Z])[\w+/=-]{16,200}$/.test(text)) return false;
  const rest = text.replace(/[A-Z]?[a-z]{3,}/g, (run) => (isPronounceable(run) ? '' : run));
  return looksRandom(text) || (/^[A-Za-z\d]+$/.test(text) && rest.length > text.length / 3);
}

/** Random in both cases, which commit hashes, checksums and UUIDs are not. */
export const isOpaque = (text: string): boolean =>
  text.length >= 20 &&
  /^[\w+/=.%~-]+$/.test(text) &&
  /[a-z][^a-z]*[a-z][^a-z]*[a-z]/.test(text.slice(0, 200)) &&
  /[A-Z][^A-Z]*[A-Z][^A-Z]*[A-Z]/.test(text.slice(0, 200)) &&
  !/^sha\d+-|^(?:\w*toolu|msg|req|call|resp|chatcmpl)[_-]/.test(text) &&
  !isPath(text) &&
  looksRandom(text);

/** As a machine issues keys: opaque, hexadecimal or a UUID. */
export const looksIssued = (text: string): boolean =>
  isOpaque(text) ||
  /^[\da-f-]{20,}$/i.test(text) ||
  (/^[\w-]{20,200}$/.test(text) && /\d/.test(text) && looksRandom(text));
