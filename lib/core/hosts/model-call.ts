// One question to a host's model, for the curator.
import { Problem } from '../text/problem.ts';

export interface ModelRequest {
  system: string;
  prompt: string;
  /** Empty for the host's cheapest. */
  model: string;
  root: string;
  /** An empty folder to run in. */
  scratch: string;
}

export interface Answer {
  reply: string;
  cost?: number;
}

export interface ModelCall {
  program: string;
  /** Without them, `program` is a line for the shell. */
  args?: string[];
  input: string;
  /** Changes to the environment; undefined removes a variable. */
  environment: Record<string, string | undefined>;
  cwd?: string;
  /** Throws a Problem if the output reports an error. */
  readOutput(stdout: string): Answer;
}

/** No request would have fared better, so the turns are not to blame. */
export class ModelUnavailable extends Problem {}

export const MODEL_FIX = 'Name a cheap model that your login has with `carryover config curator.model`.';

export function hostError(title: string, said: string): Problem {
  // These two statuses are about the request itself.
  const Kind = /\b(?:400|413)\b/.test(said) ? Problem : ModelUnavailable;
  return new Kind(
    `${title} answered: ${said}`,
    `Check that you are logged in and within your quota. Is it the model? ${MODEL_FIX}`,
  );
}
