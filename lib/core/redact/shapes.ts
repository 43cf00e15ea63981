// Secrets known by their shape, or by their place in a URL, a header or a command line.
import { type Rule, VALUE } from './rule.ts';
import { isLiteral, isNoWord, isOpaque, isStandIn, looksChosen, looksIssued } from './values.ts';

const BEGIN = '-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----';
const END = '-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----';
const BASE64 = '[A-Za-z0-9+/=]';
/** A line break, with whatever quoting, commenting or numbering has been put around it. */
const BREAK = String.raw`(?:[\s>#"',]|\\{1,2}[nr]|\d{1,6}[→\t]){1,40}`;

const privateKey = (source: string): Rule => ({
  kind: 'private-key',
  hints: ['private key'],
  source,
  isCaseSensitive: true,
  needsNoContext: true,
  accepts: ({ value }) => /[A-Za-z0-9+/]{16}/.test(value),
});

/** Whole, without its end, and without its start. The prose around a key that was cut short stays. */
export const PRIVATE_KEY_RULES: readonly Rule[] = [
  privateKey(`${BEGIN}(?:(?!-----)[^]){0,16000}${END}`),
  privateKey(
    String.raw`${BEGIN}(?:(?:${BREAK})?(?:${BASE64}{16,4000}|(?:Proc-Type|DEK-Info|Version|Comment): [^\n]{1,200})){1,400}(?:\r?\n${BASE64}{1,15}(?=\r?\n|$))?`,
  ),
  privateKey(`${END}(?<=(?<exact>(?:${BASE64}{40,80}${BREAK}){1,200}(?:${BASE64}{1,39}${BREAK})?)${END})`),
];

export const SYNTAX_RULES: readonly Rule[] = [
  {
    hints: ['://'],
    gate: /@/,
    // Digits and then a path are a port.
    source: String.raw`:\/\/[^\s:/]{0,200}:(?!\d{1,5}(?![\w@!#$%^&*+=~-]))(?<exact>[^\s/"'\x60]{1,300}|[^\s@:"'\x60]{1,100})@(?=[\w[$])`,
  },
  {
    kind: 'token',
    hints: ['://'],
    gate: /@/,
    source: String.raw`:\/\/(?<exact>[\w-]{20,200})@`,
    accepts: ({ value }) => looksIssued(value),
  },
  { hints: ['@tcp('], source: String.raw`\w:(?<exact>[^\s:]{1,100})@tcp\(` },
  {
    // A line of .pgpass: host, port, database, user and password.
    hints: [':543', ':643', ':*:', 'pgpass'],
    source: String.raw`[\w*]:(?:\d{4,5}|\*):(?:[A-Za-z_][\w-]{0,62}|\*):(?:[A-Za-z_][\w.@-]{0,62}|\*):(?<exact>[^\s"'\x60]{4,200})`,
  },
  {
    // Oracle's user/password@database. With no program to say so, it must not be a package and its version.
    hints: ['@'],
    gate: /\w\/[^\s/@]{4,60}@/,
    source: String.raw`(?<![\w@/.-])\w{1,30}\/(?<exact>[^\s/@"'\x60]{4,60})@(?!v?\d+(?:\.\d+){0,2}(?![\w.])|(?:main|master|latest|sha256|[\da-f]{7,40})\b)(?=[\w/])`,
    accepts: ({ value, before }) =>
      !isStandIn(value) &&
      (/(?:sql(?:plus|ldr)|(?:exp|imp)dp|rman|oracle|\bconn(?:ect)?\b).*$/i.test(before) ||
        (looksChosen(value) && !/^[a-z\d]+(?:[.-][a-z\d]+)+$/.test(value))),
  },
  {
    // Providers of blockchain nodes put the key in the path.
    kind: 'token',
    hints: ['rpc', 'infura', 'alchemy', 'quiknode', 'chainstack'],
    source: String.raw`(?:rpc\w{0,20}["']? ?[:=] ?["']?\w{2,5}:\/\/|:\/\/[\w.-]{0,60}(?:rpc|infura|alchemy|quiknode|chainstack))[\w.-]{0,80}(?:\/[\w-]{1,15}){0,3}\/(?!0x)(?<exact>[\w-]{20,100})(?![\w-]|\.\w)`,
    accepts: ({ value }) => looksIssued(value),
  },
  {
    hints: ['</password>'],
    source: String.raw`<password>(?<exact>[^<\n]{1,300})<\/`,
  },
  {
    kind: 'auth',
    hints: ['bearer ', 'basic ', 'authorization'],
    source: String.raw`(?:(?<header>authorization)\\?["']?\]?[ \t]{0,4}[:=,][ \t]{0,4}\\?["']?(?:[a-z]{3,10} )?|\b(?:bearer|(?<basic>basic)) )(?<exact>[\w.~+/-]{7}[\w.~+/-]*[\w+/-]=*)`,
    accepts: ({ value, groups }) =>
      isLiteral(value) &&
      (groups.basic
        ? isOpaque(value) ||
          value.endsWith('=') ||
          /^[!-~]+:[!-~]+$/.test(Buffer.from(value, 'base64').toString('latin1'))
        : isNoWord(value) || /^[A-Za-z]{20}/.test(value) || (!!groups.header && value.length >= 12)),
  },
  {
    kind: 'cookie',
    hints: ['cookie', 'curl '],
    gate: /cookie\\?["']?[:=]|--cookie| -b/,
    source: String.raw`(?:cookie\\?["']?[:=] ?\\?["']?| (?:-b|--cookie)(?<=curl[^|]{0,600})[ =]\$?["']?)(?<exact>(?:[\w.-]{1,80}=[^\s"'\x60]{0,7}; ){0,20}[\w.-]{1,80}=[^\s"'\x60]{8}[^\s"'\x60]*(?: [\w.-]{1,80}=[^\s"'\x60]+){0,40})`,
  },
  {
    hints: ['-pass', 'storepass', 'keypass', 'requirepass', '-token', '-secret', '-key', '-apikey'],
    source: `(?:(?:--[a-z-]{0,30}| -(?:store|key)?|require)(?<password>pass(?:word|wd|phrase)?)|--[a-z-]{0,30}(?:token|secret|api-?key|access-key))(?: {1,8}|["'], ?(?=["']))(?!["']?-)${VALUE}`,
    // A sentence about the flag goes on with a word.
    accepts: ({ value, isQuoted, groups }) =>
      isLiteral(value) &&
      (isQuoted ||
        isNoWord(value) ||
        (value.length >= (groups.password ? 6 : 12) &&
          !/^(?:option|argument|parameter|switch|instead)|s$/.test(value))),
  },
  {
    hints: ['mysql', 'mariadb', 'mongo', 'sshpass', 'curl ', 'login ', 'redis-cli', 'sqlcmd'],
    gate: / -(?:[pau]|-user)/,
    source: String.raw`(?: -p(?<=(?:mysql|mariadb)[^\n|&;]{0,200})| -p (?<=(?:mongo(?:sh|dump)|(?:docker|az|podman) login)[^\n|&;]{0,200})|sshpass -p ?| -P (?<=sqlcmd[^\n|&;]{0,200})| -a (?<=redis-cli[^\n|&;]{0,200})| (?:-u|--user)(?<=curl[^|]{0,300}) ?["']?[^\s:]{1,100}:)${VALUE}`,
    isCaseSensitive: true,
  },
  {
    hints: ['--password-stdin', 'sudo -s', '--with-token', 'secret set ', 'secret put ', 'secret create '],
    source: String.raw`echo (?:-n )?${VALUE} ?\|(?= ?sudo -S|[^\n|]{0,200}(?:--password-stdin|--with-token| secret (?:set|put|create) ))`,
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
