import { printable } from '../text/cut.ts';
import { RULES, type Rule } from './rules.ts';

declare const brand: unique symbol;

/** Text that has been through `redact`. Items, and so every writer of memory, accept nothing else. */
export type Redacted = string & { readonly [brand]: true };
export type Redactor = (text: string) => Redacted;
/** A short keyed digest, by which the same secret is recognised again. */
export type Fingerprint = (secret: string) => string;

/** For text that was redacted before it was stored, and for parts of redacted text. */
export const alreadyRedacted = (text: string): Redacted => text as Redacted;

export function redact(input: string, fingerprint: Fingerprint): Redacted {
  let text = withoutPrivate(printable(input));
  const lowerCase = text.toLowerCase();
  for (const rule of RULES) {
    if (rule.hints.some((hint) => lowerCase.includes(hint))) text = applyRule(text, rule, fingerprint);
  }
  return text as Redacted;
}

/** Tags may nest, and one that is never closed hides the rest. */
function withoutPrivate(text: string): string {
  if (!text.includes('<')) return text;
  let kept = '';
  let from = 0;
  let depth = 0;
  for (const tag of text.matchAll(/<(\/?)private>/gi)) {
    if (tag[1] === '') {
      if (depth++ === 0) kept += `${text.slice(from, tag.index)}[private]`;
    } else if (depth > 0 && --depth === 0) from = tag.index + tag[0].length;
  }
  return depth > 0 ? kept : kept + text.slice(from);
}

function applyRule(text: string, { kind, pattern, accepts }: Rule, fingerprint: Fingerprint): string {
  let kept = '';
  let from = 0;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const found = match.findLast((group) => group !== undefined) ?? match[0];
    const start = match.index + match[0].lastIndexOf(found);
    const isQuoted = /["'`]/.test(text[start - 1] ?? '');
    const secret = accepts && !isQuoted ? withoutPunctuation(found) : found;
    const isHandle = text[match.index - 1] === '[' && match[0].startsWith('secret:');
    if (isHandle || (accepts && !accepts(secret, match))) {
      // What was passed over may hold a secret of its own, as in `key: password=…` or a URL's query.
      if (start > match.index && found.length < 400) pattern.lastIndex = start;
      continue;
    }
    kept += `${text.slice(from, start)}[secret:${kindOf(kind, match)}#${fingerprint(secret)}]`;
    from = start + secret.length;
  }
  return kept + text.slice(from);
}

/** The full stop or comma after a secret belongs to the sentence, and must not change the fingerprint. */
function withoutPunctuation(value: string): string {
  let end = value.length;
  while (end > 1 && '.,;)}'.includes(value.charAt(end - 1))) end--;
  return value.slice(0, end);
}

const kindOf = (kind: string, [whole]: RegExpExecArray): string =>
  kind === 'password' && /^[^\s=:]{0,30}(?:token|key|secret|auth|credential)/i.test(whole) ? 'token' : kind;
