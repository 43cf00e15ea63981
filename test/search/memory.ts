// Memory written straight into a test project, as a person, a merge or the curator would.
import { Day } from '../../lib/core/diary/day.ts';
import { passageId, turnId } from '../../lib/core/format/item.ts';
import { locateProject } from '../../lib/core/store/project.ts';
import { daysAgo } from '../support/project.ts';

export const INDEX = '.memory/.local/cache/search-1';
export const dayPath = (age) => `.memory/sessions/${daysAgo(age)}.md`;

function itemOf(age, section, text, fields) {
  const turn = turnId(`${age} ${text}`);
  const id = section === 'done' ? `${turn}.0` : passageId(turn, text);
  return { id, date: daysAgo(age), time: '10:00', section, text, by: 'agent', branch: 'main', ...fields };
}

/** Adds an item to the day that is `age` days ago, and returns its id. */
export function log(project, age, section, text, fields = {}) {
  const day = new Day(daysAgo(age), project.exists(dayPath(age)) ? project.read(dayPath(age)) : undefined);
  const item = day.put(itemOf(age, section, text, fields));
  project.write(dayPath(age), day.toString());
  return item.id;
}

/** Adds facts of the curator's, which by default stay off the page, and returns their ids. */
export function curate(project, texts, fields = {}) {
  const fieldsAt = (index) => ({
    by: 'model',
    scope: 'task',
    ...(typeof fields === 'function' ? fields(index) : fields),
  });
  const facts = texts.map((text, index) => itemOf(30, 'decided', text, fieldsAt(index)));
  locateProject(project.root).memory.transact((store) => {
    for (const fact of facts) store.addFact(fact);
    store.save();
  });
  return facts.map(({ id }) => id);
}

export const found = (project, ...args) => project.json('search', ...args).map(({ id }) => id);

export const buildIndex = (project) => project.carryover('worker', 'index');

export function saveHandoff(project, topic, description, body) {
  const input = `---\ndescription: ${description}\n---\n## Diagnosis\n${body}\n`;
  const { code, stderr } = project.cli(['handoff', 'save', topic], { input });
  if (code !== 0) throw new Error(stderr);
}
