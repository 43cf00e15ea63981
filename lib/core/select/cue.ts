/** What a phrase of the cue table tells about the sentence that it stands in. */
export type Cue =
  /** A choice was made. */
  | 'decision'
  /** Marks a choice only as a label or a heading. */
  | 'choiceLabel'
  /** One thing over another. The rejected one follows the cue, or precedes it in Japanese. */
  | 'contrast'
  /** One thing over another that is not named. */
  | 'instead'
  /** Opens a person's rule. */
  | 'rule'
  /** Opens a person's rule that names a means. */
  | 'use'
  /** A person's rule, wherever it stands. */
  | 'demand'
  /** Names what a decision turned down. */
  | 'rejection'
  /** A person puts something off. */
  | 'postponing'
  /** Something is left out of the work. */
  | 'sparing'
  /** Something went into an issue tracker. */
  | 'filing'
  /** Opens a question that is put as an order. */
  | 'asking'
  /** The agent reports what it made. */
  | 'change'
  /** Something was tried or suspected. */
  | 'attempt'
  /** Limits a task. */
  | 'constraint'
  /** A person says how it should be. */
  | 'wish'
  /** A person suggests something, often as a question. */
  | 'proposal'
  /** The agent favours one way. */
  | 'advice'
  /** Something is kept, dropped or left alone. */
  | 'stance'
  | 'option'
  | 'reason'
  | 'cause'
  /** Weaker than a cause: the agent explains a problem. */
  | 'diagnosis'
  | 'trouble'
  /** Something cannot be done, or does not happen. */
  | 'obstacle'
  | 'remedy'
  | 'ruledOut'
  /** An earlier statement was wrong. */
  | 'correction'
  | 'hedge'
  | 'openWork'
  /** Marks open work only as a label or a heading. */
  | 'workLabel'
  /** Weaker than open work: something is put off. */
  | 'deferral'
  | 'blocker'
  | 'offer'
  /** The agent says what it is about to do. */
  | 'narration'
  /** The routine of the work, which settles nothing. */
  | 'chore'
  /** The agent passes on what a page or a program said. */
  | 'hearsay'
  /** The agent speaks from its memory. */
  | 'recall'
  /** The agent grants the person's point. */
  | 'agreement'
  | 'yes'
  | 'no'
  /** Pleasantries and exclamations. */
  | 'filler'
  /** The person carries on with the task in hand. */
  | 'carryOn'
  /** Means nothing, and is listed to silence a cue inside it. */
  | 'neutral';
