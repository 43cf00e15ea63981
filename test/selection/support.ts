// Turns for the rules alone, without a project: most of selection is pure.
import { draftsOf, select } from '../../lib/core/select/select.ts';

export const say = (text) => ({ kind: 'reply', text });
export const edit = (path) => ({ kind: 'edit', path });
export const run = (command, output, failed = false) => ({ kind: 'command', command, output, failed, folder: '' });
export const TOOL = { kind: 'tool' };

/** The texts that a turn yields, by section. Plain strings among the steps are replies. */
export function selected(request, steps, previousReply = '') {
  const turn = {
    id: 'a1b2c3d4e5',
    at: 0,
    branch: 'main',
    isScripted: false,
    isInProgress: false,
    offset: 0,
    request,
    previousReply,
    steps: [steps].flat().map((step) => (typeof step === 'string' ? say(step) : step)),
  };
  const drafts = draftsOf(select(turn, '/shop'));
  const texts = (section) => drafts.filter((draft) => draft.section === section).map(({ text }) => text);
  return {
    drafts,
    done: texts('done')[0],
    decided: texts('decided'),
    encountered: texts('encountered'),
    pending: texts('pending'),
  };
}

/** Matches a text that has all these parts, in any order. */
export const holding = (...parts) => ({
  asymmetricMatch: (text) => parts.every((part) => text?.includes(part)),
  toString: () => `holding ${parts.join(' + ')}`,
  toAsymmetricMatcher: () => `holding ${parts.join(' + ')}`,
  $$typeof: Symbol.for('jest.asymmetricMatcher'),
});
