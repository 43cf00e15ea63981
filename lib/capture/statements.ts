// Decisions, causes, wrong turns and open work, as the agent stated them.
import { asSentence } from '../text/cut.ts';
import type { Cue } from './cue-table.ts';
import { cuesIn } from './cues.ts';
import type { Draft } from './draft.ts';
import { type Passage, passagesOf, sentencesOf } from './passages.ts';
import { environmentFault } from './results.ts';
import { isClosingReply, type Turn } from './turn.ts';

type Verdict = Pick<Draft, 'section' | 'kind' | 'weight'>;

function classify(cues: ReadonlySet<Cue>, isQuestion: boolean, isClosing: boolean): Verdict | undefined {
  if (isQuestion) return isClosing && cues.has('offer') ? { section: 'pending', kind: 'offer', weight: 3 } : undefined;
  if (cues.has('ruledOut')) return { section: 'encountered', kind: 'wrong-turn', weight: 7 };
  if (cues.has('narration')) return undefined;
  if (cues.has('decision') || (cues.has('contrast') && cues.has('reason'))) {
    return { section: 'decided', weight: cues.has('reason') ? 7 : 5 };
  }
  if (cues.has('cause')) return { section: 'encountered', kind: 'cause', weight: 6 };
  if (isClosing && cues.has('blocker')) return { section: 'pending', kind: 'blocker', weight: 7 };
  if (isClosing && cues.has('openWork')) return { section: 'pending', weight: 5 };
  return cues.has('contrast') ? { section: 'decided', weight: 4 } : undefined;
}

function fromPassage({ text, heading }: Passage, step: number, isClosing: boolean): Draft[] {
  const sentences = sentencesOf(text);
  const headingCues = [...cuesIn(heading)].filter((cue) =>
    ['cause', 'decision', 'openWork', 'ruledOut', 'blocker'].includes(cue),
  );
  const drafts: Draft[] = [];
  let last: Draft | undefined;
  sentences.forEach((sentence, index) => {
    const cues = new Set([...cuesIn(sentence), ...(index === 0 ? headingCues : [])]);
    const verdict = classify(cues, /[?？]$/.test(sentence), isClosing);
    const continues = verdict
      ? verdict.section === last?.section && verdict.kind !== 'wrong-turn' && verdict.section !== 'pending'
      : !cues.has('narration');
    if (last && continues && last.text.length + sentence.length < 450) last.text += ` ${sentence}`;
    else if (verdict) {
      const before = !last && index > 0 && verdict.kind === 'wrong-turn' ? `${sentences[index - 1]} ` : '';
      last = { ...verdict, text: before + sentence, by: 'agent', source: before + sentence, step };
      drafts.push(last);
    } else last = undefined;
  });
  return drafts.filter((draft) => draft.text.length >= 12 && !/[:：]$/.test(draft.text));
}

export function statementDrafts(turn: Turn): Draft[] {
  return turn.steps
    .flatMap((step, index) =>
      step.kind === 'reply' || step.kind === 'plan'
        ? passagesOf(step.text).flatMap((passage) => fromPassage(passage, index, isClosingReply(turn, index)))
        : [],
    )
    .map((draft) => {
      const isEnvironment = draft.section === 'encountered' && environmentFault(draft.text) !== undefined;
      return { ...draft, text: asSentence(draft.text), kind: isEnvironment ? 'environment' : draft.kind };
    });
}
