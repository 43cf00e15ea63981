// One question to a host's model, for the curator.

export interface ModelRequest {
  system: string;
  prompt: string;
  replySchema: object;
  /** Empty for the host's cheapest. */
  model: string;
  useApiKey: boolean;
  /** An empty folder to run in. */
  scratch: string;
}

/** How to ask the host's model, through the person's own login. */
export interface ModelCall {
  program: string;
  args: string[];
  input: string;
  /** Changes to the environment; undefined removes a variable. */
  environment: Record<string, string | undefined>;
  /** Where to run instead of the scratch folder. */
  cwd?: string;
  /** Removes what the run left in the host's own folders, however it ended. */
  cleanUp?(): void;
  /** Throws a Problem if the output reports an error. */
  readOutput(stdout: string): { reply: unknown; cost?: number };
}
