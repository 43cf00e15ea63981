// A three-way merge of the facts. Both files are merged as one, since condensing moves lines between them.
import { isHandEdited, mapThree, mergeSheets, pick, type Three, withoutConflicts } from '#format';
import { unique } from '#text';
import { mergeDetails } from './details.ts';
import { type FactFile, Facts, type FactTexts, factSheet } from './facts.ts';

/** One file by itself, as git's merge driver and conflict markers give it. */
export function mergeFactFile(file: FactFile, texts: Three<string>): string {
  const clean = mapThree(texts, (text) => withoutConflicts(text, (sides) => mergeFactFile(file, sides)));
  return pick(clean, () => mergeSheets(mapThree(clean, (text) => factSheet(file, text))));
}

/** Each fact is first moved into the same file on all sides. The result may be over the cap until it is condensed. */
export function mergeFacts(texts: Three<FactTexts>): FactTexts {
  const details = mergeDetails(mapThree(texts, (side) => side.details));
  const sides = mapThree(texts, (side) => new Facts((name) => side[name]));
  const byId = mapThree(sides, (facts) => new Map(facts.all().map((fact) => [fact.id, fact])));
  for (const id of unique([...byId[1].keys(), ...byId[2].keys()]).sort()) {
    const versions = mapThree(byId, (facts) => facts.get(id));
    const [was, ...now] = versions;
    const changed = now.flatMap((fact) => (fact && (fact.raw !== was?.raw || fact.under !== was.under) ? fact : []));
    const moved = now.find((fact) => fact && fact.file !== was?.file);
    // What a person did on the page stays there.
    const file = changed.some((fact) => fact.file === 'page') ? 'page' : (moved ?? was)?.file;
    // With no base, only the hash tells a rewording from the words that it took the place of.
    const [reworded, ...rivals] = was ? [] : changed.filter(isHandEdited);
    for (const [side, fact] of versions.entries()) {
      const wanted = fact && reworded && rivals.length === 0 ? reworded : fact;
      if (file && wanted && (fact?.file !== file || fact.raw !== wanted.raw)) sides[side]?.move(wanted, file);
    }
  }
  const textsOf = (file: FactFile): Three<string> => mapThree(sides, (facts) => facts.sheet(file).toString());
  return new Facts((name) => (name === 'details' ? details : mergeFactFile(name, textsOf(name)))).texts();
}
