import { briefingWithHandoffs } from '../../features/handoff/read.ts';
import { briefOnTopic } from '../../features/search/search.ts';
import { type JsonFlag, print, printJson, printWarnings } from './output.ts';
import { openProject } from './project.ts';

export async function run(words: string[], { json }: JsonFlag): Promise<void> {
  const { project } = await openProject('read');
  const topic = words.join(' ').trim();
  const briefing = await (topic
    ? briefOnTopic(project, topic)
    : briefingWithHandoffs(project, { folder: process.cwd() }));
  const { text, notice, leftOut, warnings } = briefing;
  printWarnings(warnings);
  if (json) printJson({ text, notice, leftOut });
  else if (text) print(text);
  else process.stderr.write(topic ? 'Memory holds nothing on that topic.\n' : 'Memory is empty so far.\n');
}
