// Daily files written straight into a test project, as a person or a merge would.
import { Day } from '../../lib/old/memory/day.ts';
import { passageId, turnId } from '../../lib/old/memory/item.ts';
import { daysAgo } from '../support/project.ts';

export const INDEX = '.memory/.local/cache/search-index';
export const dayPath = (age) => `.memory/sessions/${daysAgo(age)}.md`;

/** Adds an item to the day that is `age` days ago, and returns its id. */
export function log(project, age, section, text, fields = {}) {
  const day = new Day(daysAgo(age), project.exists(dayPath(age)) ? project.read(dayPath(age)) : undefined);
  const turn = turnId(`${age} ${text}`);
  const id = section === 'done' ? `${turn}.0` : passageId(turn, text);
  const item = day.put({ id, date: day.date, time: '10:00', section, text, by: 'agent', branch: 'main', ...fields });
  project.write(dayPath(age), day.toString());
  return item.id;
}

export const found = (project, ...args) => project.json('search', ...args).map(({ id }) => id);

export const buildIndex = (project) => project.carryover('worker', 'index');

export function saveHandoff(project, topic, description, body) {
  const input = `---\ndescription: ${description}\n---\n## Diagnosis\n${body}\n`;
  const { code, stderr } = project.cli(['handoff', 'save', topic], { input });
  if (code !== 0) throw new Error(stderr);
}
