// The words by which people name the parts of their notes, and the section that each stands for.

import { normalizeWords } from '../../core/text/words.ts';
import type { Item } from '../../old/memory/item.ts';

export type Place = Pick<Item, 'section' | 'kind' | 'ref' | 'weight'>;

/** Kept in the log and found by search, and too light for long memory until the curator places it. */
export const UNPLACED: Place = { section: 'encountered', kind: 'note', ref: 'unplaced', weight: 3 };
/** "Progress" or "Journal": what stands directly below it was done, but its subheadings may be about anything. */
export const LOG: Place = { section: 'done' };

const words = (english: string, others = ''): RegExp =>
  new RegExp(`(?<=^| )(?:${english})(?= |$)${others && `|${others}`}`, 'g');

/** The first that matches counts: "open issues" are pending, "issues fixed" done, and "known issues" encountered. */
const NAMES: [Place, RegExp][] = [
  [
    { section: 'encountered', kind: 'wrong-turn' },
    words('wrong turns?|dead ends?|ruled out|(?:failed|rejected) (?:attempts|approaches)|did(?:n t| not) work|tried'),
  ],
  [{ section: 'encountered', kind: 'cause' }, words('root causes?')],
  [{ section: 'pending', kind: 'blocker' }, words('blockers?|blocked(?: on| by)?|waiting(?: on| for)?', '阻塞')],
  [
    { section: 'pending' },
    words(
      'next|to ?dos?|pending|remaining|left|outstanding|open|unresolved|unfinished|incomplete|backlog|upcoming|tomorrow|' +
        'plan(?:s|ned)?|follow ?ups?|action items?|in progress|wip|future work|' +
        'not (?:yet )?(?:done|started|finished|implemented|fixed)|pendientes?|offen|à faire',
      '待办|下一步|进行中|计划|未完成|次の',
    ),
  ],
  [
    { section: 'decided' },
    words(
      'decisions?|decided|adrs?|choices?|constraints?|conventions?|invariants?|rules?|principles?|preferences?|agreed|' +
        'decisiones|décisions?|entscheidung(?:en)?|решения',
      '决策|决定|约定|決定',
    ),
  ],
  [
    { section: 'done' },
    words(
      'done|completed?|finished|shipped|accomplish(?:ed|ments?)|achievements?|implemented|fixed|resolved|merged|added|' +
        'changed|changes|fixes|commits|removed|what works|did|yesterday|hecho|erledigt|fait|сделано',
      '完成|完了',
    ),
  ],
  [
    { section: 'encountered' },
    words(
      'encountered|issues?|problems?|challenges|bugs?|errors?|failures?|gotchas?|pitfalls?|landmines?|caveats?|limitations?|' +
        'risks?|warnings?|learn(?:ed|t|ings?)|lessons?|til|findings?|discover(?:ed|y|ies)|observations?|insights?|' +
        'diagnosis|troubleshooting|workarounds?|memory|problemas|problèmes|probleme|проблемы',
      '问题|经验|教训|問題|課題',
    ),
  ],
  [LOG, words('progress|change ?log|summary|history|journal|diary|work ?log', '进度|进展')],
];

/** Words that a heading may add to a section's name and still be only that. */
const FILLER = words(
  'a|an|the|of|for|in|on|to|so|far|up|s|i|we|our|my|is|are|was|were|been|has|have|what|still|this|that|last|all|' +
    'key|main|major|important|known|current|currently|recent|recently|immediate|recommended|suggested|new|other|active|made|' +
    'work|works|items?|tasks?|steps?|actions?|things|stories|features?|questions?|list|log|records?|notes?|session|today|week|sprint|' +
    'time|future|iterations?|build|do|project|technical|design|architectur(?:e|al)|git|tests?|testing',
  '关键|重要|技术|工程|架构|记录|事项|[已与和]',
);

function placeOfName(name: string): Place | undefined {
  const rest = NAMES.reduce((left, [, pattern]) => left.replace(pattern, ''), name).replace(FILLER, '');
  return rest.trim() === '' ? NAMES.find(([, pattern]) => name.search(pattern) >= 0)?.[0] : undefined;
}

/** Only for a heading that is a section's name and no more: not "Error handling", nor "Done and next". */
export function placeNamedBy(heading: string): Place | undefined {
  const parts = heading.length > 120 ? [] : heading.replace(/\([^()]*\)/g, '').split(/ (?:and|or) |[&/,]/i);
  const [first, ...others] = parts.map((part) => placeOfName(normalizeWords(part).replace(/^\d+ | \d+$/g, '')));
  return others.every((place) => place?.section === first?.section) ? first : undefined;
}

export type State = 'done' | 'open' | 'withdrawn';

const STATES: [State, RegExp][] = [
  ['withdrawn', /^(?:superseded|deprecated|rejected|reverted|obsolete|withdrawn|cancell?ed|abandoned|replaced)\b/],
  ['open', /^(?:in progress|wip|not started|to ?do|pending|planned|open|blocked|proposed|draft|started)\b/],
  ['done', /^(?:done|completed?|finished|shipped|resolved|fixed|closed|merged|implemented|accepted)\b/],
];

/** What the value of a `Status:` field says. */
export const stateFrom = (status: string): State | undefined =>
  STATES.find(([, pattern]) => pattern.test(normalizeWords(status.slice(0, 80))))?.[0];
