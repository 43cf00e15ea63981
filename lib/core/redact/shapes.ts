// Secrets known by their shape, or by their place in a URL, a header or a command line.
import { type Candidate, QUOTED_VALUE, type Rule, rulesFor, VALUE } from './rule.ts';
import { isLiteral, isNoWord, isOpaque, isStandIn, looksChosen, looksIssued } from './values.ts';

const BEGIN = '-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----';
const END = '-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----';
const BASE64 = '[A-Za-z0-9+/=]';
/** A line break, with whatever quoting, commenting or numbering has been put around it. */
const BREAK = String.raw`(?:[\s>#"',]|\\{1,2}[nr]|\d{1,6}[→\t]){1,40}`;

const hasKeyData = ({ value }: Candidate): boolean => /[A-Za-z0-9+/]{16}/.test(value);
const PRIVATE_KEY = { kind: 'private-key', hints: ['private key'], isCaseSensitive: true, needsNoContext: true };

/** Whole, without its end, and without its start. The prose around a key that was cut short stays. */
const PRIVATE_KEY_RULES = [
  `${BEGIN}(?:(?!-----)[^]){0,16000}${END}`,
  String.raw`${BEGIN}(?:(?:${BREAK})?(?:${BASE64}{16,4000}|(?:Proc-Type|DEK-Info|Version|Comment): [^\n]{1,200})){1,400}(?:\r?\n${BASE64}{1,15}(?=\r?\n|$))?`,
  `${END}(?<=(?<exact>(?:${BASE64}{40,80}${BREAK}){1,200}(?:${BASE64}{1,39}${BREAK})?)${END})`,
].map((source): Rule => ({ ...PRIVATE_KEY, source, accepts: hasKeyData }));

function vendor(kind: string, hints: string, { source }: RegExp): Rule {
  return { kind, hints: hints.split(' '), source, isCaseSensitive: true, needsNoContext: !source.includes('<exact>') };
}

/** Tokens that announce themselves by a prefix. */
export const VENDOR_RULES: readonly Rule[] = [
  vendor('github', 'ghp_ gho_ ghu_ ghs_ ghr_ github_pat_', /(?:gh[pousr]_[A-Za-z0-9]{16}|github_pat_\w{20})\w*/),
  vendor('gitlab', 'glpat- gldt- glrt- glptt-', /gl(?:pat|dt|rt|ptt)-[\w-]{16}[\w-]*/),
  vendor('anthropic', 'sk-ant-', /sk-ant-[\w-]{16}[\w-]*/),
  vendor('openai', 'sk-', /(?<![A-Za-z0-9])sk-(?=proj-|[\w-]{0,60}[A-Z0-9][A-Za-z0-9]{7}|[a-z]{20})[\w-]{20}[\w-]*/),
  vendor('stripe', 'k_live_ k_test_ whsec_', /(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{12}[A-Za-z0-9]*/),
  vendor('aws', 'akia asia', /(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Z0-9])/),
  vendor('google', 'aiza ya29. gocspx-', /(?:AIza|ya29\.|GOCSPX-)[\w-]{24}[\w-]*/),
  vendor('slack', 'xox xapp-', /(?:xox[abcdeoprs]|xapp)-[\w-]{10}[\w-]*/),
  vendor('webhook', 'hooks.slack.', /hooks\.slack\.com\/\w{1,12}\/(?<exact>[\w/-]{20}[\w/-]*)/),
  vendor('webhook', '/webhooks/', /\.com\/api\/webhooks\/(?<exact>[\w/-]{20}[\w/-]*)/),
  vendor('npm', 'npm_', /npm_[A-Za-z0-9]{30}[A-Za-z0-9]*/),
  vendor('pypi', 'pypi-', /pypi-[A-Za-z0-9]{12}[\w-]{20}[\w-]*/),
  vendor('huggingface', 'hf_', /\bhf_[A-Za-z0-9]{30}[A-Za-z0-9]*/),
  vendor('sendgrid', 'sg.', /\bSG\.[\w-]{16,64}\.[\w-]{16}[\w-]*/),
  vendor('telegram', ':aa', /\d{8,10}:AA[\w-]{30}[\w-]*/),
  vendor('age', 'age-secret', /AGE-SECRET-KEY-[A-Z0-9]{20}[A-Z0-9]*/),
  vendor(
    'token',
    '_v1_ shpat_ shpss_ dckr_pat lin_api sbp_ gsk_ xai- pplx- hvs. ntn_ atatt r8_ tvly- sntry dapi glsa_ pmak-',
    /\b(?:do[opr]_v1_|shp(?:at|ss)_|dckr_pat_|lin_api_|sbp_|gsk_|xai-|pplx-|hvs\.|ntn_|ATATT|r8_|tvly-|sntry[su]_|dapi|glsa_|PMAK-)(?=[\w-]{0,40}[A-Z\d][A-Za-z\d]{7})[\w=-]{24}[\w=-]*/,
  ),
  vendor('jwt', 'eyj', /(?<![\w-])eyJ[\w-]{8}[\w-]*={0,2}\.[\w-]{8}[\w-]*(?:={0,2}\.[\w-]+)?/),
];

const isIssued = ({ value }: Candidate): boolean => looksIssued(value);
const isStored = ({ value }: Candidate): boolean => isLiteral(value) && !value.startsWith('file:');
const ORACLE_PROGRAM = /(?:sql(?:plus|ldr)|(?:exp|imp)dp|rman|oracle|\bconn(?:ect)?\b).*$/i;
const PACKAGE_NAME = /^[a-z\d]+(?:[.-][a-z\d]+)+$/;
/** A sentence about a flag goes on with such a word. */
const ABOUT_A_FLAG = /^(?:option|argument|parameter|switch|instead)|s$/;

export const SHAPE_RULES: readonly Rule[] = [
  ...PRIVATE_KEY_RULES,
  ...VENDOR_RULES,
  // The place alone says that it is a secret.
  ...rulesFor(undefined, {
    // Digits and then a path are a port.
    '://': String.raw`:\/\/[^\s:/]{0,200}:(?!\d{1,5}(?![\w@!#$%^&*+=~-]))(?<exact>[^\s/"'\x60]{1,300}|[^\s@:"'\x60]{1,100})@(?=[\w[$])`,
    '@tcp(': String.raw`\w:(?<exact>[^\s:]{1,100})@tcp\(`,
    // A line of .pgpass: host, port, database, user and password.
    ':543,:643,:*:,pgpass': String.raw`[\w*]:(?:\d{4,5}|\*):(?:[A-Za-z_][\w-]{0,62}|\*):(?:[A-Za-z_][\w.@-]{0,62}|\*):(?<exact>[^\s"'\x60]{4,200})`,
    '</password>': String.raw`<password>(?<exact>[^<\n]{1,300})<\/`,
    '--password-stdin,sudo -s,--with-token,secret set ,secret put ,secret create ': String.raw`echo (?:-n )?${VALUE} ?\|(?= ?sudo -S|[^\n|]{0,200}(?:--password-stdin|--with-token| secret (?:set|put|create) ))`,
    "auth=(,basicauth(,identified by,password '": String.raw`(?:auth=?\(["'][^"'\n]{1,100}["'], ?|(?:identified by|password) (?='))${QUOTED_VALUE}`,
    'pin is,pin code,pin:': String.raw`\bpin(?: code)?(?: is|:) (?<exact>\d{4,8})(?![\w-]|\.\d)`,
  }),
  ...rulesFor(isIssued, {
    '://': String.raw`:\/\/(?<exact>[\w-]{20,200})@`,
    // Providers of blockchain nodes put the key in the path.
    'rpc,infura,alchemy,quiknode,chainstack': String.raw`(?:rpc\w{0,20}["']? ?[:=] ?["']?\w{2,5}:\/\/|:\/\/[\w.-]{0,60}(?:rpc|infura|alchemy|quiknode|chainstack))[\w.-]{0,80}(?:\/[\w-]{1,15}){0,3}\/(?!0x)(?<exact>[\w-]{20,100})(?![\w-]|\.\w)`,
  }),
  ...rulesFor(isStored, {
    // Whatever its name, what is put into a store of secrets is one.
    'secret set ,--secret-string,--secret-value,securestring': String.raw`(?: (?:--body|--value|-b)(?<=(?:secret set|SecureString)[^\n|&;]{1,200})|--secret-(?:string|value))(?:[ =]|(?=["']))${VALUE}`,
  }),
  {
    // Oracle's user/password@database. With no program to say so, it must not be a package and its version.
    hints: /\w\/[^\s/@]{4,60}@/,
    source: String.raw`(?<![\w@/.-])\w{1,30}\/(?<exact>[^\s/@"'\x60]{4,60})@(?!v?\d+(?:\.\d+){0,2}(?![\w.])|(?:main|master|latest|sha256|[\da-f]{7,40})\b)(?=[\w/])`,
    accepts: ({ value, before }) =>
      !isStandIn(value) && (ORACLE_PROGRAM.test(before) || (looksChosen(value) && !PACKAGE_NAME.test(value))),
  },
  {
    kind: 'auth',
    hints: ['bearer ', 'basic ', 'authorization'],
    source: String.raw`(?:(?<header>authorization)\\?["']?\]?[ \t]{0,4}[:=,][ \t]{0,4}\\?["']?(?:[a-z]{3,10} )?|\b(?:bearer|(?<basic>basic)) )(?<exact>[\w.~+/-]{7}[\w.~+/-]*[\w+/-]=*)`,
    accepts({ value, groups: { basic, header } }) {
      if (!isLiteral(value)) return false;
      if (!basic) return isNoWord(value) || /^[A-Za-z]{20}/.test(value) || (!!header && value.length >= 12);
      return isOpaque(value) || value.endsWith('=') || /^[!-~]+:[!-~]+$/.test(Buffer.from(value, 'base64').toString());
    },
  },
  {
    kind: 'cookie',
    hints: /cookie\\?["']?[:=]|--cookie| -b/,
    source: String.raw`(?:cookie\\?["']?[:=] ?\\?["']?| (?:-b|--cookie)(?<=curl[^|]{0,600})[ =]\$?["']?)(?<exact>(?:[\w.-]{1,80}=[^\s"'\x60]{0,7}; ){0,20}[\w.-]{1,80}=[^\s"'\x60]{8}[^\s"'\x60]*(?: [\w.-]{1,80}=[^\s"'\x60]+){0,40})`,
  },
  {
    hints: ['-pass', 'storepass', 'keypass', 'requirepass', '-token', '-secret', '-key', '-apikey'],
    source: `(?:(?:--[a-z-]{0,30}| -(?:store|key)?|require)(?<password>pass(?:word|wd|phrase)?)|--[a-z-]{0,30}(?:token|secret|api-?key|access-key))(?: {1,8}|["'], ?(?=["']))(?!["']?-)${VALUE}`,
    accepts: ({ value, isQuoted, groups }) =>
      isLiteral(value) &&
      (isQuoted || isNoWord(value) || (value.length >= (groups.password ? 6 : 12) && !ABOUT_A_FLAG.test(value))),
  },
  {
    hints: / -(?:[pau]|-user)/,
    source: String.raw`(?: -p(?<=(?:mysql|mariadb)[^\n|&;]{0,200})| -p (?<=(?:mongo(?:sh|dump)|(?:docker|az|podman) login)[^\n|&;]{0,200})|sshpass -p ?| -P (?<=sqlcmd[^\n|&;]{0,200})| -a (?<=redis-cli[^\n|&;]{0,200})| (?:-u|--user)(?<=curl[^|]{0,300}) ?["']?[^\s:]{1,100}:)${VALUE}`,
    isCaseSensitive: true,
  },
];

/** A long random word with nothing to say what it is. Part of a URL or a file's name is not a word. */
export const OPAQUE_RULE: Rule = {
  kind: 'token',
  hints: [''],
  source: String.raw`(?<![^\s"'\x60=:(*\u3000-\uffff])[\w+/-]{24}[\w+/-]*={0,2}`,
  isCaseSensitive: true,
  accepts: ({ value, before, after }) =>
    (value.length >= 32 || /[A-Z]{3} ?= ?["']?$/.test(before)) &&
    !/^\.\w/.test(after) &&
    !/(?:ssh-\w+|nistp\d+) $|(?:sha\d+|h1)[:=] ?"?$|id["']?[:=] ?["']?$/i.test(before) &&
    isOpaque(value),
};
