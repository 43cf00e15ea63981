import type { Redacted } from '#text';

export type Step<Text extends string = Redacted> =
  | { kind: 'reply'; text: Text }
  /** A person's words in mid-turn: typed while the agent worked, or given with a refused tool call. */
  | { kind: 'remark'; text: Text }
  /** `passedOver` is empty unless the answer is one of the options. */
  | { kind: 'answer'; question: Text; answer: Text; passedOver: Text[] }
  | { kind: 'plan'; text: Text }
  | { kind: 'edit'; path: Text }
  | { kind: 'command'; command: Text; output: Text; failed: boolean; folder: Text }
  /** An entry of the host's task list. An update may leave the subject empty. */
  | { kind: 'task'; id: string; subject: Text; isDone: boolean }
  /** Any other tool use. `mayWrite`: only git knows what it changed. `ran`: the command, if one had failed before it. */
  | { kind: 'tool'; mayWrite?: boolean; ran?: Text }
  /** Background work reported back, or another program's Stop hook objected, and the turn goes on. */
  | { kind: 'notice'; isHook?: boolean }
  | { kind: 'halt' };

export interface Turn {
  id: string;
  /** Milliseconds since the epoch; NaN if the transcript does not say. */
  at: number;
  session?: string;
  branch?: string;
  /** Where the request was made, from the project's root. */
  folder?: string;
  previous?: string;
  /** The message that the request follows. A turn with the same parent as an earlier one has rewound it. */
  parent?: string;
  isScripted: boolean;
  request: Redacted;
  /** What the agent had last said: a terse request takes its meaning from it. */
  previousReply: Redacted;
  /** Paths in them are relative to the project's root. */
  steps: Step[];
  changedOnDisk?: Redacted[];
  isInProgress?: boolean;
  /** Where in the transcript it can be read again. */
  offset: number;
}

export const stepsOf = <Kind extends Step['kind']>(turn: Turn, kind: Kind): Extract<Step, { kind: Kind }>[] =>
  turn.steps.filter((step): step is Extract<Step, { kind: Kind }> => step.kind === kind);

export const isAnswered = (turn: Turn): boolean => turn.steps.at(-1)?.kind === 'reply';
