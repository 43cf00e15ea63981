// The commands that run hooks. They name no machine's paths, so they can be committed, and mean the same to sh and to
// PowerShell, whose version 5 has no `||`. They always succeed: to Gemini CLI, a failure means "ask the model again".
import { HINT_SCRIPT, INSTALLED_PROGRAM, MEMORY_FOLDER, PROGRAM_FOLDER } from '../store/layout.ts';
import { Problem } from '../text/problem.ts';
import type { Registration } from './host.ts';

/** To sh this is a default value. To PowerShell it is the name of a variable that is not set, and so it is nothing. */
const onlyInSh = (words: string): string => `\${null-${words}}`;

/** Runs the script that is its first argument, looking for it from the session's folder up to the repository's top. */
const RUN_FROM_ABOVE =
  'let d=path.resolve(process.env.CLAUDE_PROJECT_DIR||process.cwd()),f;' +
  "while(!fs.existsSync(f=path.join(d,process.argv[1]))&&!fs.existsSync(d+'/.git')&&d!=(d=path.dirname(d)));require(f)";

/** Goes up from the session's folder to the project's. It has no braces, since one would end `onlyInSh`. */
const GO_TO_ROOT = `until [ -e .git -o -d ${MEMORY_FOLDER} -o . -ef .. ]; do cd .. || exit; done`;

export function launchCommand({ hook, flag }: Registration, isVendored: boolean, hostName = ''): string {
  const script = isVendored
    ? `-e "${RUN_FROM_ABOVE}" ${PROGRAM_FOLDER}/${hook}.cjs`
    : `"$HOME/${INSTALLED_PROGRAM}/${hook}.cjs"`;
  const run = ['node', script, hostName, flag, `2>${onlyInSh('/dev/null')}`].filter(Boolean).join(' ');
  const explainFailure = onlyInSh(`eval test $? = 0 || (${GO_TO_ROOT}; sh ${PROGRAM_FOLDER}/${HINT_SCRIPT}) 2>&-`);
  return [run, ...(hook === 'session-start' ? [explainFailure] : []), 'exit 0'].join('; ');
}

/** Whether a command, or a file of settings, runs one of our hooks, as this version or an earlier one registers them. */
export const runsOurHook = (text: string): boolean =>
  text.includes(`${INSTALLED_PROGRAM}/`) || new RegExp(`${PROGRAM_FOLDER}/(?!cli\\.cjs)`).test(text);

/** An obstacle that is certain to stop every hook. */
export class HooksOff extends Problem {
  constructor(path: string, setting: string) {
    super(`${path} turns all hooks off.`, `Remove ${setting} from it.`);
  }
}
