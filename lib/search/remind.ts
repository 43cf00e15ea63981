// SEAM
import type { Hook } from '../session/run-hook.ts';
export const remind = async (_hook: Hook): Promise<string | undefined> => undefined;
