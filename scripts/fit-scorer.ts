// Fits the paragraph scorer to labelled sessions, checks it by leaving each project out, and writes its weights.
//   npm run build && npx tsx scripts/fit-scorer.ts LABELLED_FOLDER
// docs/selection.md says what the folder holds.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gatherBriefing } from '../lib/core/briefing/gather.ts';
import { capture } from '../lib/core/capture/capture.ts';
import { DEFAULT_HOST } from '../lib/core/hosts/index.ts';
import { locatorFor } from '../lib/core/hosts/locate.ts';
import { TranscriptReader } from '../lib/core/hosts/transcript.ts';
import { alreadyRedacted } from '../lib/core/redact/redact.ts';
import { activityOf } from '../lib/core/select/activity.ts';
import { featuresOf, paragraphsOf, SHORTEST, worthOf } from '../lib/core/select/excerpts.ts';
import { draftsOf, select } from '../lib/core/select/select.ts';
import { joinSentences, lengthOf, messagesOf } from '../lib/core/select/sentences.ts';
import { CUTOFFS, WEIGHTS } from '../lib/core/select/weights.ts';
import { locateProject } from '../lib/core/store/project.ts';
import { loadSettings } from '../lib/core/store/settings.ts';
import { REPOSITORY, Scratch } from '../sandbox/scratch.ts';

/** The shares of all paragraphs' characters that get a weight of at least 1, 2 and 3. */
const SHARES = [0.42, 0.25, 0.12];
const [ROUNDS, STEP, PENALTY] = [300, 2, 0.001];

type Fact = { session?: string; resume?: boolean };

if (!process.argv[2]) throw new Error('Name the labelled folder: npx tsx scripts/fit-scorer.ts FOLDER');
const folder = resolve(process.argv[2]);
const read = (...path: string[]): string => readFileSync(join(folder, ...path), 'utf8');
const { holds, percent, dialogueOf, redate } = await import(pathToFileURL(join(folder, 'recall/facts.mjs')).href);

function readSession(path: string, project: string, facts: Fact[], isRecall: boolean) {
  const root = /"cwd":"([^"]*)"/.exec(read(path))?.[1] ?? '';
  const source = { host: DEFAULT_HOST, path: join(folder, path), redact: alreadyRedacted, locate: locatorFor(root) };
  const turns = [...new TranscriptReader(source).turns()];
  const examples = turns.flatMap((turn) => {
    const activity = activityOf(turn, root);
    return messagesOf(turn)
      .flatMap(paragraphsOf)
      .filter(({ sentences }) => lengthOf(sentences) >= SHORTEST)
      .map((paragraph) => {
        const text = joinSentences(paragraph.sentences);
        // The retention set labels only lasting facts. Its own bias takes that up, and is then dropped.
        const features = { ...featuresOf(paragraph, turn, activity), retention: +!isRecall };
        return { features, length: text.length, label: +facts.some((fact) => holds(text, fact)) };
      });
  });
  return { path, project, facts, isRecall, root, turns, examples };
}

type Session = ReturnType<typeof readSession>;

const sources = read('recall/SOURCES.tsv')
  .split('\n')
  .map((row) => row.split('\t'));
const repositories = new Map(sources.map(([name = '', repository = '']) => [name, repository]));
const recall = Object.entries<Fact[]>(JSON.parse(read('recall/facts.json'))).map(([name, facts]) =>
  readSession(`recall/${name}.jsonl`, repositories.get(name) ?? name, facts, true),
);
const retention = readdirSync(join(folder, 'retention')).flatMap((file) => {
  if (!file.endsWith('.json')) return [];
  const name = file.slice(0, -'.json'.length);
  const project = [...repositories.values()].find((repository) => repository.endsWith(name)) ?? name;
  const lasting: Fact[] = JSON.parse(read('retention', file)).lasting;
  const factsOf = (log: string): Fact[] => lasting.filter(({ session }) => `${session}.jsonl` === log);
  return readdirSync(join(folder, 'retention', name)).map((log) =>
    readSession(`retention/${name}/${log}`, project, factsOf(log), false),
  );
});

/** Logistic regression by gradient descent. The result replaces the scorer's table in this process. */
function train(sessions: readonly Session[]): void {
  const examples = sessions.flatMap((session) => session.examples);
  const names = Object.keys(examples[0]?.features ?? {});
  const rows = examples.map(({ features, label }) => ({ values: Object.values(features), label }));
  let weights: number[] = names.map((name) => (name === 'bias' ? -2 : 0));
  for (let round = 0; round < ROUNDS; round++) {
    const slopes = weights.map((weight, at) => (names[at] === 'bias' ? 0 : PENALTY * weight));
    for (const { values, label } of rows) {
      const score = values.reduce((sum, value, at) => sum + value * (weights[at] ?? 0), 0);
      const error = (1 / (1 + Math.exp(-score)) - label) / rows.length;
      for (let at = 0; at < values.length; at++) slopes[at] = (slopes[at] ?? 0) + error * (values[at] ?? 0);
    }
    weights = weights.map((weight, at) => weight - STEP * (slopes[at] ?? 0));
  }
  for (const name of Object.keys(WEIGHTS)) delete WEIGHTS[name];
  for (const [at, name] of names.entries()) if (name !== 'retention') WEIGHTS[name] = +(weights[at] ?? 0).toFixed(2);

  const ranked = examples.map(({ features, length }) => ({ length, worth: worthOf(features, length) }));
  ranked.sort((a, b) => b.worth - a.worth);
  for (const [level, share] of SHARES.entries()) {
    let room = share * ranked.reduce((sum, { length }) => sum + length, 0);
    const last = ranked.find(({ length }) => {
      room -= length;
      return room < 0;
    });
    CUTOFFS[level] = +(last?.worth ?? 0).toFixed(2);
  }
}

/** Imports the sessions a day apart, and returns the briefing after each. */
async function briefingsAfter(sessions: readonly Session[]): Promise<string[]> {
  const scratch = new Scratch();
  process.env = { ...scratch.env, PATH: process.env.PATH };
  scratch.git('init', '-q');
  scratch.commit('Start');
  scratch.carryover('init', '--no-model');
  const project = locateProject(scratch.root);
  const briefings: string[] = [];
  for (const [index, session] of sessions.entries()) {
    const { text, branch } = redate(read(session.path), scratch.root, sessions.length - index + 2);
    const path = join(scratch.home, `${index}.jsonl`);
    scratch.write(path, text);
    scratch.git('checkout', '-qB', branch);
    const transcript = { host: DEFAULT_HOST.name, path, session: '', worktree: scratch.root, isOff: false };
    capture(project, loadSettings(project).settings, transcript, { mode: 'import' });
    briefings.push((await gatherBriefing(project, async () => [])).text);
  }
  scratch.remove();
  return briefings;
}

const logOf = (sessions: readonly Session[]): string[] =>
  sessions.flatMap(({ turns, root }) => turns.flatMap((turn) => draftsOf(select(turn, root)).map(({ text }) => text)));
const held = (facts: readonly Fact[], texts: readonly string[]): boolean[] =>
  facts.map((fact) => texts.some((text) => holds(text, fact)));

const all = [...recall, ...retention];
const totals = { briefed: [] as boolean[], logged: [] as boolean[], logChars: 0, dialogueChars: 0 };
for (const project of new Set(all.map((session) => session.project))) {
  train(all.filter((session) => session.project !== project));
  const [next, later] = [recall, retention].map((set) => set.filter((session) => session.project === project)) as [
    Session[],
    Session[],
  ];
  const briefings = await briefingsAfter(next);
  const briefed = next.flatMap(({ facts }, at) =>
    held(
      facts.filter(({ resume }) => resume),
      briefings[at]?.split('\n') ?? [],
    ),
  );
  for (const session of next) {
    const log = logOf([session]);
    totals.logged.push(...held(session.facts, log));
    totals.logChars += log.join('').length;
    totals.dialogueChars += dialogueOf(read(session.path)).length;
  }
  totals.briefed.push(...briefed);
  const lasting =
    later.length > 0
      ? `, retention logged ${percent(
          held(
            later.flatMap(({ facts }) => facts),
            logOf(later),
          ),
        )}`
      : '';
  console.log(`Without ${project}: briefed ${percent(briefed)} of ${briefed.length} facts${lasting}`);
}
const logSize = Math.round((100 * totals.logChars) / totals.dialogueChars);
console.log(
  `Left out, in all: briefed ${percent(totals.briefed)}, logged ${percent(totals.logged)}, logSize ${logSize}`,
);

train(all);
const rows = Object.entries(WEIGHTS).map(([name, weight]) => `  ${name}: ${weight},\n`);
writeFileSync(
  join(REPOSITORY, 'lib/core/select/weights.ts'),
  `// Written by scripts/fit-scorer.ts. \`featuresOf\` in excerpts.ts says what each feature is.
export const WEIGHTS: Record<string, number> = {\n${rows.join('')}};

/** The worth from which a paragraph is kept with weight 1, 2 and 3. */
export const CUTOFFS = [${CUTOFFS.join(', ')}];\n`,
);
