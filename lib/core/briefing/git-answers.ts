// Git's answers about fixed commits never change, so each question costs a process only once.

import * as v from 'valibot';
import { askGit } from '../store/git.ts';
import { LOCAL } from '../store/layout.ts';
import type { Project } from '../store/project.ts';
import { redactorFor } from '../store/redactor.ts';

const FILE = `${LOCAL.cache}/git.json`;
const ANSWERS_KEPT = 40;
const answersSchema = v.array(
  v.object({
    question: v.string(),
    answer: v.nullable(v.string()),
  }),
);

export class GitAnswers {
  private readonly project: Project;
  private readonly mayAsk: boolean;
  private answers?: v.InferOutput<typeof answersSchema>;

  constructor(project: Project, mayAsk: boolean) {
    this.project = project;
    this.mayAsk = mayAsk;
  }

  /** Null if git said no; undefined if the answer is not known and git may not be started. */
  ask(...args: string[]): string | null | undefined {
    return this.remembered(args.join(' '), () => askGit(this.project.worktree, args));
  }

  /** Like `ask`, for an answer that takes several commands to work out. */
  remembered(question: string, workOut: () => string | undefined): string | null | undefined {
    const { memory } = this.project;
    this.answers ??= memory.readState(FILE, answersSchema) ?? [];
    const known = this.answers.find((entry) => entry.question === question);
    if (known || !this.mayAsk) return known?.answer;
    const output = workOut();
    const answer = output === undefined ? null : redactorFor(memory)(output);
    this.answers = [{ question, answer }, ...this.answers].slice(0, ANSWERS_KEPT);
    try {
      memory.writeState(FILE, this.answers);
    } catch {
      // Then it is asked again next time.
    }
    return answer;
  }
}
