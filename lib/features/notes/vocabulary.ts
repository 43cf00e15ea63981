// The words by which people name the parts of their notes, and the section that each stands for.
import type { Kind, Section } from '../../core/memory/item.ts';
import { gist } from '../../core/text/words.ts';

export interface Place {
  section: Section;
  kind?: Kind;
}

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
      'next(?! js)|to ?dos?|pending|remaining|left|outstanding|open|unresolved|unfinished|incomplete|backlog|upcoming|tomorrow|' +
        'plan(?:s|ned)?|roadmap|follow ?ups?|action items?|in progress|wip|doing|ongoing|focus|working on|needed|later|future work|' +
        'not (?:yet )?(?:done|started|finished|implemented|fixed)|tech(?:nical)? debt|pendientes?|offen|à faire',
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
        'changed|removed|what works|did|yesterday|hecho|erledigt|fait|сделано',
      '完成|完了',
    ),
  ],
  [
    { section: 'encountered' },
    words(
      'encountered|issues?|problems?|bugs?|errors?|failures?|gotchas?|pitfalls?|landmines?|caveats?|limitations?|risks?|' +
        'warnings?|learn(?:ed|t|ings?)|lessons?|til|findings?|discover(?:ed|y|ies)|observations?|insights?|patterns|diagnosis|' +
        'troubleshooting|workarounds?|problemas|problèmes|probleme|проблемы',
      '问题|经验|教训|問題|課題',
    ),
  ],
  [
    { section: 'done' },
    words(
      'progress|change ?log|changes|fixes|summary|commits?|results?|status|state|history|journal|diary|work ?log',
      '进度|进展',
    ),
  ],
];

/** Words that a heading may add to a section's name and still be only that. */
const FILLER = words(
  'a|an|the|and|or|of|for|in|on|to|so|far|up|s|i|we|our|my|is|are|was|were|been|has|have|what|still|this|that|last|all|' +
    'key|main|major|important|known|current|currently|recent|recently|immediate|recommended|suggested|new|other|active|made|' +
    'work|works|items?|tasks?|steps?|actions?|things|stories|features?|questions?|list|log|records?|notes?|session|today|week|sprint|' +
    'time|future|iterations?|build|do|project|technical|design|architectur(?:e|al)|git|tests?|testing',
  '关键|重要|技术|工程|架构|记录|事项|[已与和]',
);
const ABOUT_THE_FILE =
  /^(?:purpose|format|(?:\w+ )?template|(?:table of )?contents|index|legend|how to use.*|about this (?:file|document)|instructions|links|references|see also)$/;

export interface Naming extends Place {
  /** It says nothing more, so it need not be repeated with each entry. */
  isBare: boolean;
}

const nameOf = (heading: string): string => gist(heading.replace(/\([^()]*\)/g, '')).replace(/^\d+ /, '');

export function sectionNamedBy(heading: string): Naming | undefined {
  const name = heading.length > 120 ? '' : nameOf(heading);
  const place = NAMES.find(([, pattern]) => name.search(pattern) >= 0)?.[0];
  const rest = [...NAMES.map(([, pattern]) => pattern), FILLER].reduce(
    (left, pattern) => left.replace(pattern, ''),
    name,
  );
  if (place) return { ...place, isBare: rest.trim() === '' };
  if (/^(?:notes?|context)$/.test(name)) return { section: 'encountered', isBare: true };
  if (name === 'today') return { section: 'done', isBare: true };
  return /^(?:tasks|questions|goals)$/.test(name) ? { section: 'pending', isBare: true } : undefined;
}

/** What a file mostly holds, by its title or its name. To call it "notes" says nothing. */
export function sectionOfFile(title: string, fileName: string): Section | undefined {
  const [byTitle, byName] = [title, fileName].map((name) =>
    /^notes?$/i.test(name) ? undefined : sectionNamedBy(name),
  );
  const named = byTitle?.isBare ? byTitle : (byName ?? byTitle);
  return named?.section ?? (/\bmemory\b/i.test(fileName) ? 'encountered' : undefined);
}

export const isAboutTheFile = (heading: string): boolean => ABOUT_THE_FILE.test(nameOf(heading));

/** How a sentence gives itself away, where nothing around it says what it is. */
const WORDINGS: [Section, RegExp][] = [
  ['pending', /^(?:(?:i|we|still) )*(?:needs? to|have to|to ?do|should|will)\b/],
  ['decided', /^(?:(?:i|we) )?(?:decided|chose|agreed|settled on|went with|going with|always|never|prefer)\b/],
  [
    'encountered',
    /^(?:(?:i|we) )?(?:found|learn(?:ed|t)|noticed|discovered|hit|ran into|(?:it )?turn(?:s|ed) out|beware)\b/,
  ],
];
const PAST_TENSE = /^(?:(?:i|we) )?(?:[a-z]{2,}[^e ]ed|wrote|rewrote|built|made|ran|set up|split|sent)\b/;

export const sectionByWording = (text: string): Section | undefined =>
  WORDINGS.find(([, pattern]) => pattern.test(gist(text.slice(0, 80))))?.[0];

export const tellsOfWork = (text: string): boolean => PAST_TENSE.test(gist(text.slice(0, 80)));

export type State = 'done' | 'open' | 'withdrawn';

const STATES: [State, RegExp][] = [
  ['withdrawn', /^(?:superseded|deprecated|rejected|reverted|obsolete|withdrawn|cancell?ed|abandoned|replaced)\b/],
  ['open', /^(?:in progress|wip|not started|to ?do|pending|planned|open|blocked|proposed|draft|started)\b/],
  ['done', /^(?:done|completed?|finished|shipped|resolved|fixed|closed|merged|implemented|accepted)\b/],
];

/** What the value of a `Status:` field says. */
export const stateFrom = (status: string): State | undefined =>
  STATES.find(([, pattern]) => pattern.test(gist(status.slice(0, 80))))?.[0];
