// What the person decided or put off: in so many words, or by answering the agent.
import { asSentence, cut, oneLine } from '../text/cut.ts';
import { cuesIn, startsWithCue } from './cues.ts';
import type { Draft } from './draft.ts';
import { passagesOf, sentencesOf } from './passages.ts';
import type { Turn } from './turn.ts';

const decided = (text: string, step: number, weight = 7): Draft => ({
  section: 'decided',
  text: asSentence(text),
  by: 'user',
  weight,
  step,
});

/** "let's do 2": the content is in the options of the reply before. */
function pickedOption({ request, previousReply }: Turn): Draft[] {
  const pick = request.length <= 120 && /(?:^|\s)([1-9]|[A-D])[.),]?(?:\s|$)/.exec(request)?.[1];
  const options = pick ? passagesOf(previousReply).filter(({ marker }) => /\w/.test(marker)) : [];
  const chosen = options.findLast(({ marker }) => pick && marker.toLowerCase() === pick.toLowerCase());
  if (!chosen) return [];
  const others = options.filter((option) => option !== chosen && option.heading === chosen.heading);
  const rejected = others.map(({ text }) => cut(text, 80)).join('; ');
  return [decided(`Chose: ${asSentence(cut(chosen.text, 300))}${rejected && ` Rejected: ${rejected}`}`, -1)];
}

function fromWords(text: string, step: number): Draft[] {
  return passagesOf(text).flatMap((passage) => {
    const sentences = sentencesOf(passage.text).filter((sentence) => !/[?？]$/.test(sentence));
    const first = sentences.findIndex((sentence) => {
      const cues = cuesIn(sentence);
      return (
        cues.has('decision') ||
        cues.has('contrast') ||
        startsWithCue(sentence, 'rule') ||
        (cues.has('rule') && cues.has('reason'))
      );
    });
    if (first >= 0) return decided(sentences.slice(first, first + 3).join(' '), step);
    const deferral = sentences.find((sentence) => cuesIn(sentence).has('openWork'));
    return deferral ? { section: 'pending', text: asSentence(deferral), by: 'user', weight: 5, step } : [];
  });
}

export function choiceDrafts(turn: Turn): Draft[] {
  const picked = pickedOption(turn);
  const later = turn.steps.flatMap((step, index): Draft[] => {
    if (step.kind === 'remark') return fromWords(step.text, index);
    if (step.kind !== 'answer') return [];
    const rejected = step.passedOver.length > 0 ? ` Rejected: ${step.passedOver.join('; ')}` : '';
    return [decided(oneLine(`${step.question} ${asSentence(step.answer)}${rejected}`), index, 8)];
  });
  return [...(picked.length > 0 ? picked : fromWords(turn.request, -1).slice(0, 3)), ...later];
}
