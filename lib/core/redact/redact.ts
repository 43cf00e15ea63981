import { printable, type Redacted } from '#text';
import { ASSIGNMENT_RULES } from './assignments.ts';
import { PROSE_RULES } from './prose.ts';
import { KnownValues, type Recurrence } from './recurrences.ts';
import { BARE_CHARACTER, BARE_JUDGED, type Candidate, type Rule } from './rule.ts';
import { isData } from './seen.ts';
import { OPAQUE_RULE, SHAPE_RULES, VENDOR_RULES } from './shapes.ts';
import { isStandIn } from './values.ts';

export interface Redactor {
  (text: string): Redacted;
  /** Remembers the secrets in a tool's text, which is not kept. */
  learn?(text: string): void;
  /** One that also knows the plain words that it has masked, which others know only within one text. */
  forNewTurn?(): Redactor;
}

/** What outlasts a turn. `fingerprint` is a short keyed digest, by which a person recognises the same secret again. */
type Secrets = Pick<KnownValues, 'remember' | 'findIn'> & { fingerprint(secret: string): string };
/** Gives what takes a secret's place. `candidate` is absent if the secret needs no fingerprint to be found again. */
type Mask = (secret: string, kind: string, candidate?: Candidate) => string;

/** Specific kinds come first: a later rule leaves a handle alone. */
const RULES = [...SHAPE_RULES, ...ASSIGNMENT_RULES, ...PROSE_RULES, OPAQUE_RULE];
const PRIVATE = 'private';
/** The project is sure to go on using such a word, in paths and in prose. */
const PLAIN_WORD = /^[A-Za-z][a-z]{0,10}$/;
const TOKEN_NAME =
  /^(?!.*(?:pass|pw|auth=?\()).*(?:token|key|secret|cred|auth|sig|rpc)|^:\/\/[^:]*$|^ -(?:b|-body|-value)/i;
const CONTEXT = 48;
const MOST_PASSES = 4;

const REST_OF_WORD = new RegExp(`^${BARE_CHARACTER}*`);

export function createRedactor(secrets: Secrets, turnWords?: KnownValues): Redactor {
  const handle = (secret: string, kind: string): string =>
    kind === PRIVATE ? '[private]' : `[secret:${kind}#${secrets.fingerprint(secret)}]`;
  const remember = (secret: string, kind: string, words?: KnownValues): void =>
    (PLAIN_WORD.test(secret) ? words : secrets)?.remember(secret, kind);

  function redact(input: string): Redacted {
    const words = turnWords ?? new KnownValues();
    const mask: Mask = (secret, kind, candidate) => {
      if (candidate) remember(secret, kind, words);
      return handle(secret, kind);
    };
    const { kept, passages } = withoutPrivate(printable(input));
    for (const passage of passages) {
      applyRules(passage, RULES, mask);
      secrets.remember(passage, PRIVATE);
    }
    let text = kept;
    // A handle changes what stands next to its neighbours, and so may show one of them to be a secret.
    for (let pass = 0, before = ''; text !== before && pass < MOST_PASSES; pass++) {
      before = text;
      text = applyRules(text, RULES, mask);
    }
    // Older fingerprints may be of plain words.
    const isLasting = ({ start, end, kind }: Recurrence): boolean =>
      kind === PRIVATE || !PLAIN_WORD.test(text.slice(start, end));
    const found = [...secrets.findIn(text).filter(isLasting), ...words.findIn(text)];
    let [masked, from] = ['', 0];
    for (const { start, end, kind } of found.sort((a, b) => a.start - b.start || b.end - a.end)) {
      if (start < from || touchesHandle(text, start, end)) continue;
      masked += text.slice(from, start) + handle(text.slice(start, end), kind);
      from = end;
    }
    return (masked + text.slice(from)) as Redacted;
  }

  const learning: Mask = (secret, kind, candidate) => {
    if (candidate && isData(candidate)) remember(secret, kind, turnWords);
    return `[secret:${kind}#0000]`;
  };
  redact.learn = (text: string) => applyRules(text, RULES, learning);
  redact.forNewTurn = () => createRedactor(secrets, new KnownValues());
  return redact;
}

/** As in `shop:shop@db` or `GRAFANA_PASSWORD=grafana`: a word that the project goes on using. */
const repeatsItsName = (value: string, before: string): boolean =>
  /^[a-z_-]{1,48}$/i.test(value) && new RegExp(String.raw`${value}\S*\s{0,2}\W{0,3}$`, 'i').test(before);

/** For a branch, which must keep one name on every machine, and may well look random without being secret. */
export const withoutTokens = (name: string): string =>
  applyRules(name, VENDOR_RULES, (_secret, kind) => `[secret:${kind}#0000]`);

function applyRules(input: string, rules: readonly Rule[], mask: Mask): string {
  const lower = input.toLowerCase();
  const mayMatch = ({ hints }: Rule) => ('test' in hints ? hints.test(lower) : hints.some((it) => lower.includes(it)));
  return rules.filter(mayMatch).reduce((text, rule) => applyRule(text, rule, mask), input);
}

/** Tags may nest. One that is never closed hides the rest, which is not taken for a private value: it may be any text. */
export function withoutPrivate(text: string): { kept: string; passages: string[] } {
  const passages: string[] = [];
  let [kept, from, depth] = ['', 0, 0];
  for (const tag of text.matchAll(/<(\/?)private(?: {1,4}\w{1,20}="[^"<>]{0,80}")?\s{0,4}>/gi)) {
    const isOpening = tag[1] === '';
    if (depth > 0) passages.push(text.slice(from, tag.index));
    else if (isOpening) kept += `${text.slice(from, tag.index)}[private]`;
    else continue;
    depth += isOpening ? 1 : -1;
    from = tag.index + tag[0].length;
  }
  return { kept: depth > 0 ? kept : kept + text.slice(from), passages };
}

function applyRule(text: string, rule: Rule, mask: Mask): string {
  const pattern = new RegExp(rule.source, rule.isCaseSensitive ? 'dg' : 'dgi');
  let [kept, from] = ['', 0];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const { start, end, isQuoted, isUnended } = spanOf(match);
    const [before, after] = [textBefore(text, match.index), text.slice(end, end + CONTEXT)];
    const candidate = { value: text.slice(start, end), isQuoted, groups: match.groups ?? {}, before, after, match };
    const isSecret = start >= from && (rule.accepts?.(candidate) ?? !isStandIn(candidate.value));
    if (!isSecret || touchesHandle(text, start, end)) {
      // What was passed over may hold a secret of its own, as in `key: password=…`, `KEY_STORE_PASS_RO=…` or a URL's query.
      const rest = match.indices?.groups?.qualifier?.[0] ?? (isUnended ? end - CONTEXT : start);
      if (start > match.index) pattern.lastIndex = rest;
      continue;
    }
    const secret = candidate.value + (isUnended ? REST_OF_WORD.exec(text.slice(end))?.[0] : '');
    const kind = rule.kind ?? (TOKEN_NAME.test(text.slice(match.index, start)) ? 'token' : 'password');
    const isName = repeatsItsName(secret, textBefore(text, start));
    kept += text.slice(from, start) + mask(secret, kind, rule.needsNoContext || isName ? undefined : candidate);
    from = start + secret.length;
    pattern.lastIndex = Math.max(from, match.index + 1);
  }
  return kept + text.slice(from);
}

const textBefore = (text: string, at: number): string => text.slice(Math.max(0, at - CONTEXT), at);
const touchesHandle = (text: string, start: number, end: number): boolean =>
  text.slice(start, end).includes('[secret:') || /\[secret:[\w#-]*$/.test(textBefore(text, start));

/** Where the value stands. `isUnended`: the word goes on past what is judged. */
function spanOf({ 0: whole, index, groups, indices }: RegExpExecArray) {
  const [start, end] = indices?.groups?.value ?? indices?.groups?.exact ?? [index, index + whole.length];
  const raw = groups?.value;
  if (raw === undefined) return { start, end, isQuoted: false, isUnended: false };
  const quote = /^(?:(\\"|\*\*|["'`]).+\1|[“‘「«].+[”’」»])$/s.exec(raw);
  const width = quote ? (quote[1]?.length ?? 1) : 0;
  if (quote) return { start: start + width, end: end - width, isQuoted: true, isUnended: false };
  // A next parameter, or the sentence's punctuation, is no part of it and must not change the fingerprint.
  let length = raw.search(/[&;,][A-Za-z_]{1,30}=|\\n|<\//);
  const isUnended = length <= 0 && raw.length >= BARE_JUDGED;
  if (length <= 0) length = raw.length;
  while (!isUnended && length > 1 && '.,:;)}\\'.includes(raw.charAt(length - 1))) length--;
  return { start: start + Number(length > 1 && /^["']/.test(raw)), end: start + length, isQuoted: false, isUnended };
}
