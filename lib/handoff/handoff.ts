export type HandoffStatus = 'PLANNED' | 'IN PROGRESS' | 'RESOLVED';

export interface Revision {
  /** ISO time. */
  at: string;
  reason: string;
}

export interface Handoff {
  topic: string;
  /** From the project's root, or absolute for one in the host's own folder. */
  path: string;
  isReadOnly: boolean;
  description: string;
  status: HandoffStatus;
  commit?: string;
  revisions: Revision[];
  /** The day on which it was last touched. */
  date: string;
  /** Redacted Markdown, without front matter. */
  body: string;
  /** Why it is stale, if it is. */
  stale?: string;
}
