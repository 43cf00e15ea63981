// Turns for the rules alone, without a project: most of selection is pure.
import { planTurn } from '../../lib/core/capture/plan-turn.ts';
import { statusOf } from '../../lib/core/memory/item.ts';
import { isLasting } from '../../lib/core/memory/value.ts';
import { draftsOf, select } from '../../lib/core/select/select.ts';
import { addDays } from '../../lib/core/text/time.ts';

export const say = (text) => ({ kind: 'reply', text });
export const edit = (path) => ({ kind: 'edit', path });
export const run = (command, output, failed = false) => ({ kind: 'command', command, output, failed, folder: '' });
export const TOOL = { kind: 'tool' };

/** Plain strings among the steps are replies. */
const turnOf = (request, steps, fields) => ({
  id: 'a1b2c3d4e5',
  at: 0,
  branch: 'main',
  isScripted: false,
  isInProgress: false,
  offset: 0,
  request,
  previousReply: '',
  steps: [steps].flat().map((step) => (typeof step === 'string' ? say(step) : step)),
  ...fields,
});

/** What a turn yields: the certain texts by section, its excerpts, and what may enter long memory. */
export function selected(request, steps, previousReply = '') {
  const drafts = draftsOf(select(turnOf(request, steps, { previousReply }), '/shop'));
  const texts = (isWanted) => drafts.filter(isWanted).map(({ text }) => text);
  const certain = (section) => texts((draft) => draft.section === section && draft.kind !== 'excerpt');
  return {
    drafts,
    done: certain('done')[0],
    decided: certain('decided'),
    encountered: certain('encountered'),
    pending: certain('pending'),
    excerpts: texts(({ kind }) => kind === 'excerpt'),
    lasting: texts(isLasting),
  };
}

/** Logs `[request, steps, { day, session, branch }]` in turn, and tells a section's texts or statuses on the last day. */
export function logged(...turns) {
  let [known, date] = [[], ''];
  turns.forEach(([request, steps = 'OK.', { day = 0, ...fields } = {}], index) => {
    date = addDays('2026-03-02', day);
    const turn = turnOf(request, steps, { id: `${index}`.padStart(10, 'a'), session: `day ${day}`, ...fields });
    const context = { stamp: { date, time: '10:00' }, logged: [], known, rewound: [], redact: (text) => text };
    known = planTurn(turn, select(turn, '/shop', known), context).known;
  });
  const items = (section) => known.filter((item) => item.section === section && item.kind !== 'excerpt');
  return {
    lasting: known.filter(isLasting),
    statuses: (section) => items(section).map((item) => statusOf(item, date)),
    texts: (section, status) => items(section).flatMap((item) => (statusOf(item, date) === status ? item.text : [])),
  };
}

/** Matches a text that has all these parts, in any order. */
export const holding = (...parts) => ({
  asymmetricMatch: (text) => parts.every((part) => text?.includes(part)),
  toString: () => `holding ${parts.join(' + ')}`,
  toAsymmetricMatcher: () => `holding ${parts.join(' + ')}`,
  $$typeof: Symbol.for('jest.asymmetricMatcher'),
});
