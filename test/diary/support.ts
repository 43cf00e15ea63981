// Turns without a project: what a turn yields is pure.
import { entryOf } from '../../lib/core/diary/entry.ts';
import { wordsOf } from '../../lib/core/format/item.ts';

export const edit = (path) => ({ kind: 'edit', path });
export const run = (command, output, failed = false) => ({ kind: 'command', command, output, failed, folder: '' });
export const TOOL = { kind: 'tool' };

/** The words of each section. Plain strings among the steps are replies. */
export function recorded(request, steps, fields = {}) {
  const turn = {
    id: 'a1b2c3d4e5',
    branch: 'main',
    previousReply: '',
    request,
    steps: [steps].flat().map((step) => (typeof step === 'string' ? { kind: 'reply', text: step } : step)),
    ...fields,
  };
  const { done, filed, rule } = entryOf(turn, '/shop');
  const under = (name) => filed.filter(({ section }) => section === name).map(wordsOf);
  const [decided, encountered, pending] = ['decided', 'encountered', 'pending'].map(under);
  return { entry: done, done: wordsOf(done), decided, encountered, pending, rule };
}
