// Tells a decision's reason, rejected alternative and constraint apart: by their labels, or by "because" and "instead of".

export interface DecisionParts {
  /** The text up to its first label. Parts that are told by wording stay in it. */
  decision: string;
  reason?: string;
  rejected?: string;
  constraint?: string;
}

type Part = Exclude<keyof DecisionParts, 'decision'>;

const PARTS: readonly Part[] = ['reason', 'rejected', 'constraint'];

const LABEL = new RegExp(
  String.raw`(?<=[\s(。])\**(?:(?<reason>why|reasons?|rationale|理由)` +
    '|(?<rejected>rejected(?: alternatives?)?|alternatives?(?: considered| rejected)?)' +
    String.raw`|(?<constraint>constraints?))\**[:：]\**`,
  'gi',
);

const words = (phrases: string): string => String.raw`(?<=^|[\s(])(?:${phrases})(?:\s|(?<=['’]))`;
const BECAUSE = `${words("because(?: of)?|parce qu(?:e|['’])|porque|weil|тому що|оскільки|бо")}|因为|理由は`;
const INSTEAD = `${words("instead of|rather than|au lieu d(?:e|u|['’])|en lugar de|en vez de|anstatt|statt|замість")}|而不是`;
const SENTENCE_END = String.raw`[.!?;](?:\s|$)|[。；]|$`;

/** Only words that can mean nothing else. The first group is the part. */
const WORDINGS: [Part, RegExp][] = [
  ['reason', new RegExp(`(?:${BECAUSE})(.+?)(?=, ${INSTEAD}|，所以|${SENTENCE_END})`, 'di')],
  [
    'rejected',
    new RegExp(String.raw`(?:${INSTEAD})(.+?)(?=${BECAUSE}|[,:]\s|，| [(—–-]| (?:to|for) |${SENTENCE_END})`, 'di'),
  ],
];

/** Of the same length, with nothing in a code span or an abbreviation that could be taken for a cue or a full stop. */
const masked = (text: string): string =>
  text.replace(/`[^`]*`|\b(?:e\.g|i\.e|vs)\./g, (span) => 'x'.repeat(span.length));

const trimmed = (text: string): string => text.replace(/^[\s,;]+|[\s,;(，—–-]+$/g, '');

/** The index of a closing bracket whose opening one lies before the text, or else the text's length. */
function asideEnd(text: string): number {
  let depth = 0;
  for (const bracket of masked(text).matchAll(/[()]/g)) {
    depth += bracket[0] === '(' ? 1 : -1;
    if (depth < 0) return bracket.index;
  }
  return text.length;
}

export function splitDecision(text: string): DecisionParts {
  const labels = [...masked(text).matchAll(LABEL)];
  const parts: DecisionParts = { decision: labels[0] ? trimmed(text.slice(0, labels[0].index)) : text };
  if (!parts.decision) return { decision: text };
  labels.forEach((label, index) => {
    const rest = text.slice(label.index + label[0].length, labels[index + 1]?.index);
    const end = asideEnd(rest);
    const said = trimmed(rest.slice(0, end) + rest.slice(end + 1));
    const part = PARTS.find((name) => label.groups?.[name]);
    if (part && said) parts[part] = parts[part] ? `${parts[part]} ${said}` : said;
  });
  // In an answer to a question, such words may be the question's. Later sentences may be about something else.
  const [prose = ''] = /[?？]/.test(parts.decision) ? [] : masked(parts.decision).split('. ');
  for (const [part, pattern] of WORDINGS) {
    const span = parts[part] ? undefined : pattern.exec(prose)?.indices?.[1];
    const said = span && parts.decision.slice(...span);
    if (said) parts[part] = trimmed(said.slice(0, asideEnd(said))) || undefined;
  }
  return parts;
}
