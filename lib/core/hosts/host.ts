// What the core needs from a coding agent. Only this folder knows any host's names and fields.
import type { Step, Turn } from '#diary';
import type { Cursor, Project } from '#store';
import type { Job } from '#system';

type SavingHook = 'stop' | 'pre-compact' | 'session-end';
type AnsweringHook = 'session-start' | 'long-memory' | 'prompt' | 'slash-command' | 'after-tools' | 'tool-failure';
export type HookName = SavingHook | AnsweringHook;
export type Command = { name: string; text: string };

export interface HookEvent {
  /** The host's own name for it, since one script can serve several events. */
  name?: string;
  session: string;
  transcript?: string;
  /** Where the project may be, the likeliest first. */
  folders: string[];
  /** Why the session starts: afresh, with its old context, or with a summary of it. Undefined on other events. */
  start?: 'fresh' | 'cleared' | 'resumed' | 'compacted';
  startsSubagent?: boolean;
  /** The name of another program, which reads this host's settings and has run the hook. */
  stranger?: string;
  /** The host will not pass this hook's context on to the model. */
  dropsContext?: boolean;
  isScripted?: boolean;
  /** Empty unless a person or a script gave it. */
  prompt?: string;
  command?: Command;
  /** The closing reply, which the transcript may not have yet. */
  lastReply?: string;
  contextWindow?: number;
  /** The tools that the agent has just used. Nothing in them is redacted yet. */
  toolCalls?: ToolUse[];
  /** The subagent that the event is about, which has a context of its own. */
  agent?: string;
}

export interface ToolUse {
  /** What the agent searched for, opened, edited or ran: patterns, paths, edited names and commands. */
  words: string;
  failure?: string;
  /** The call was the agent's way to give a command. */
  command?: Command;
}

export interface HookReply {
  /** For the model. */
  context?: string;
  /** For the user. */
  notice?: string;
  /** The notice is the whole answer: the prompt is not sent to the model. */
  skipsModel?: boolean;
  compactionAdvice?: string;
}

export type Transcript = Pick<Cursor, 'host' | 'path' | 'session' | 'worktree' | 'isOff'>;
/** What each step of a running hook is given. Its `jobs` are started in one detached worker as it ends. */
export type Hook = { host: Host; event: HookEvent; project: Project; transcript?: Transcript; jobs: Job[] };

type Origin = Partial<Pick<Turn, 'session' | 'parent' | 'isScripted'>>;
/** `id` is the same in every copy of the conversation. */
export type Prompt = { kind: 'prompt'; id: string; text: string; at: number } & Origin;
export type Whereabouts = { cwd?: string; branch?: string; session?: string; at?: number };

/** Paths are as the host gave them. A subagent's is that of another transcript, whose edits belong to this turn. */
export type TranscriptEvent =
  | Prompt
  | Step<string>
  | ({ kind: 'place' } & Whereabouts)
  | { kind: 'usage'; tokens: number; window?: number }
  | { kind: 'compaction' }
  | { kind: 'subagent'; path: string };

/** Turns one line of a transcript into events. It may keep state, and must cope with starting in mid-file. */
export type Decoder = (line: Buffer) => TranscriptEvent[];

export interface Host {
  name: string;
  /** Throws if the payload is not this host's. */
  parseEvent(payload: unknown): HookEvent;
  formatReply(reply: HookReply, event?: HookEvent): string;
  /** The length of injected text, in the unit that the host limits. */
  measure(text: string): number;
  /** One hook can hand back both parts of the briefing. */
  takesAnyLength?: boolean;
  /** The agent can call a skill with arguments. Elsewhere it gives a command by printing it with `echo`. */
  hasSkillCalls?: boolean;
  createDecoder(path: string): Decoder;
  /** No session start follows a compaction: only the transcript shows it. */
  compactsSilently?: boolean;
  /** Whether the project's own settings run our hooks in this session, in which case the plugin's stand back. */
  runsProjectHooks?(root: string): boolean;
  /** The command that a prompt is, where no event for commands will report it. */
  commandInPrompt?(prompt: string, root: string): Command | undefined;
  notesFolder?(root: string): string;
}
