// What was said in a turn, read once for all the rules.
import { readMessage, type Sentence, withoutHearsay } from './sentences.ts';
import type { Turn } from './turn.ts';

export interface Message {
  /** Its index among the turn's steps. */
  step: number;
  sentences: Sentence[];
  /** The agent did nothing after it but say more, or wait for background work. */
  isClosing: boolean;
}

export interface Dialogue {
  request: Sentence[];
  /** What the agent had last said. Read only when a request cannot be understood without it. */
  previous(): Sentence[];
  replies: Message[];
  closing: Sentence[];
}

export function readDialogue(turn: Turn): Dialogue {
  const replies: Message[] = [];
  let isClosing = true;
  for (let step = turn.steps.length - 1; step >= 0; step--) {
    const said = turn.steps[step];
    if (said?.kind === 'reply') replies.push({ step, sentences: withoutHearsay(readMessage(said.text)), isClosing });
    else isClosing = said?.kind === 'notice';
  }
  replies.reverse();
  let previous: Sentence[] | undefined;
  return {
    request: readMessage(turn.request),
    previous: () => {
      previous ??= withoutHearsay(readMessage(turn.previousReply));
      return previous;
    },
    replies,
    closing: replies.flatMap((reply) => (reply.isClosing ? reply.sentences : [])),
  };
}
