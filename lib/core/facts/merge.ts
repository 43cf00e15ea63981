// A three-way merge of the facts. Both files are merged as one, since condensing moves lines between them.
import { isHandEdited, wordsOf } from '../format/item.ts';
import { mergeItem } from '../format/merge-item.ts';
import { mapThree, pick, type Three } from '../format/merge-parts.ts';
import { mergeSheets, withoutConflicts } from '../format/merge-sheet.ts';
import { mergeDetails } from './details.ts';
import { FACT_FILES, type Fact, type FactFile, Facts, type FactTexts, factSheet } from './facts.ts';

/** One file by itself, as git's merge driver and conflict markers give it. */
export function mergeFactFile(file: FactFile, texts: Three<string>): string {
  const clean = mapThree(texts, (text) => withoutConflicts(text, (sides) => mergeFactFile(file, sides)));
  return pick(clean, () => mergeSheets(mapThree(clean, (text) => factSheet(file, text))));
}

/** The result may be over the cap until it is condensed. */
export function mergeFacts(texts: Three<FactTexts>): FactTexts {
  const details = mergeDetails(mapThree(texts, (side) => side.details));
  const sides = mapThree(texts, (side) => new Facts((name) => (name === 'details' ? details : side[name])));
  const [base, ours, theirs] = mapThree(sides, (facts) => new Map(facts.all().map((fact) => [fact.id, fact])));
  const merged = new Facts((name) =>
    name === 'details'
      ? details
      : mergeFactFile(
          name,
          mapThree(texts, (side) => side[name]),
        ),
  );
  const isReworded = (fact: Fact, was: Fact): boolean => wordsOf(fact) !== wordsOf(was) && isHandEdited(fact);

  for (const id of [...new Set([...ours.keys(), ...theirs.keys()])].sort()) {
    const [was, one, other] = [base?.get(id), ours.get(id), theirs.get(id)];
    const only = one ?? other;
    if (!only || (one?.file === other?.file && (!was || was.file === only.file))) continue;
    if (!one || !other) {
      // To the merge of one file, a line that was moved there is new, although the other side has ended it.
      if (was && !isReworded(only, was) && only.pin === was.pin) merged.remove(id);
      continue;
    }
    const versions: Three<Fact> = [was, one, other];
    const raw = pick(
      mapThree(versions, (fact) => fact.raw),
      () => mergeItem(mapThree(versions, (fact) => ({ raw: fact.raw, item: fact }))),
    );
    const under = pick(mapThree(versions, (fact) => fact.under));
    const file = one.file === other.file ? one.file : 'page';
    const [found, ...copies] = FACT_FILES.flatMap((name) => merged.sheet(name).find(id) ?? []);
    const isRight = copies.length === 0 && found?.raw === raw && found.part.under === under;
    if (!isRight) merged.move({ ...one, raw, under }, file);
  }
  return merged.texts();
}
