import { printable } from '../text/cut.ts';
import { ASSIGNMENT_RULES } from './assignments.ts';
import { PROSE_RULES } from './prose.ts';
import type { KnownValues } from './recurrences.ts';
import { BARE_CHARACTER, BARE_JUDGED, type Rule } from './rule.ts';
import { OPAQUE_RULE, PRIVATE_KEY_RULES, SYNTAX_RULES } from './shapes.ts';
import { VENDOR_RULES } from './vendors.ts';

declare const brand: unique symbol;

/** Text that has been through `redact`. Items, and so every writer of memory, accept nothing else. */
export type Redacted = string & { readonly [brand]: true };
export type Redactor = (text: string) => Redacted;
/** A short keyed digest, by which the same secret is recognised again. */
export type Fingerprint = (secret: string) => string;
type Known = Pick<KnownValues, 'remember' | 'findIn'>;
/** Gives the handle that takes a secret's place. */
type Mask = (secret: string, kind: string, isWorthRemembering: boolean) => string;

/** For text that was redacted before it was stored, and for parts of redacted text. */
export const alreadyRedacted = (text: string): Redacted => text as Redacted;

/** Specific kinds come first: a later rule leaves a handle alone. */
const RULES = [
  ...PRIVATE_KEY_RULES,
  ...VENDOR_RULES,
  ...SYNTAX_RULES,
  ...ASSIGNMENT_RULES,
  ...PROSE_RULES,
  OPAQUE_RULE,
];
const PRIVATE = 'private';
/** As a password it protects nothing, and as a word it is sure to come up again. */
const SHORT_WORD = /^[a-z]{1,5}$/;
const CONTEXT = 48;
const MOST_PASSES = 4;
const SHORTEST_TOKEN = 15;

const patterns = new Map<Rule, RegExp>();
let restOfWord: RegExp | undefined;

/** With `known`, what is masked here is remembered, and what was masked before is masked here too. */
export function redact(input: string, fingerprint: Fingerprint, known?: Known): Redacted {
  const handle = (secret: string, kind: string): string =>
    kind === PRIVATE ? '[private]' : `[secret:${kind}#${fingerprint(secret)}]`;
  const mask: Mask = (secret, kind, isWorthRemembering) => {
    if (isWorthRemembering) known?.remember(secret, kind);
    return handle(secret, kind);
  };
  const { kept, passages } = withoutPrivate(printable(input));
  for (const passage of known ? passages : []) {
    applyRules(passage, RULES, mask);
    known?.remember(passage, PRIVATE);
  }
  let text = kept;
  // A handle changes what stands next to its neighbours, and so may show one of them to be a secret.
  for (let pass = 0, before = ''; text !== before && pass < MOST_PASSES; pass++) {
    before = text;
    text = applyRules(text, RULES, mask);
  }
  let [masked, from] = ['', 0];
  for (const { start, end, kind } of known?.findIn(text) ?? []) {
    if (start < from || touchesHandle(text, start, end)) continue;
    masked += text.slice(from, start) + handle(text.slice(start, end), kind);
    from = end;
  }
  return (masked + text.slice(from)) as Redacted;
}

/** As in `shop:shop@db` or `GRAFANA_PASSWORD=grafana`: a word that the project goes on using. */
const repeatsItsName = (value: string, before: string): boolean =>
  /^[a-z_-]+$/i.test(value) &&
  (/\S*\s{0,2}\W{0,3}$/.exec(before.toLowerCase())?.[0] ?? '').includes(value.toLowerCase());

/** For a branch, which must keep one name on every machine, and may well look random without being secret. */
export const withoutTokens = (name: string): string =>
  name.length < SHORTEST_TOKEN ? name : applyRules(name, VENDOR_RULES, (_secret, kind) => `[secret:${kind}#0000]`);

function applyRules(input: string, rules: readonly Rule[], mask: Mask): string {
  const lowerCase = input.toLowerCase();
  let text = input;
  for (const rule of rules) {
    const mayMatch = rule.hints.some((hint) => lowerCase.includes(hint)) && rule.gate?.test(lowerCase) !== false;
    if (mayMatch) text = applyRule(text, rule, mask);
  }
  return text;
}

/** Tags may nest. One that is never closed hides the rest, which is not taken for a private value: it may be any text. */
function withoutPrivate(text: string): { kept: string; passages: string[] } {
  const passages: string[] = [];
  if (!text.includes('<')) return { kept: text, passages };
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
  const pattern = patterns.get(rule) ?? new RegExp(rule.source, rule.isCaseSensitive ? 'dg' : 'dgi');
  patterns.set(rule, pattern);
  let kept = '';
  let from = 0;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const { start, end, isQuoted, isUnended } = spanOf(match);
    const candidate = {
      value: text.slice(start, end),
      isQuoted,
      groups: match.groups ?? {},
      before: text.slice(Math.max(0, match.index - CONTEXT), match.index),
      after: text.slice(end, end + CONTEXT),
    };
    if (start < from || rule.accepts?.(candidate) === false || touchesHandle(text, start, end)) {
      // What was passed over may hold a secret of its own, as in `key: password=…`, `KEY_STORE_PASS_RO=…` or a URL's query.
      const rest = match.indices?.groups?.qualifier?.[0] ?? (isUnended ? end - CONTEXT : start);
      if (start > match.index) pattern.lastIndex = rest;
      continue;
    }
    const secret = text.slice(start, isUnended ? endOfWord(text, end) : end);
    const kind = typeof rule.kind === 'string' ? rule.kind : rule.kind(candidate);
    const isName = repeatsItsName(secret, text.slice(Math.max(0, start - CONTEXT), start));
    kept += text.slice(from, start) + mask(secret, kind, !rule.needsNoContext && !isName && !SHORT_WORD.test(secret));
    from = start + secret.length;
    pattern.lastIndex = Math.max(from, match.index + 1);
  }
  return kept + text.slice(from);
}

const touchesHandle = (text: string, start: number, end: number): boolean =>
  text.slice(start, end).includes('[secret:') ||
  /\[secret:[\w#-]*$/.test(text.slice(Math.max(0, start - CONTEXT), start));

interface Span {
  start: number;
  end: number;
  isQuoted: boolean;
  /** The word goes on past what is judged. */
  isUnended: boolean;
}

function spanOf({ 0: whole, index, groups, indices }: RegExpExecArray): Span {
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

function endOfWord(text: string, from: number): number {
  restOfWord ??= new RegExp(`${BARE_CHARACTER}*`, 'y');
  restOfWord.lastIndex = from;
  return from + (restOfWord.exec(text)?.[0].length ?? 0);
}
