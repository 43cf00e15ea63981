// The terms that a reminder is asked for: those that say what a text is about.
import { isStopWord, partsOf, stemOf, unique, wordsIn } from '#text';

/** Words that say nothing about the subject of a request. Kept as text: building a set would cost a hook more. */
const EVERYDAY = `
able above across actual add against ago agree ahead allow almost along already alright always amount another anymore
anyone anything anyway apparently appear apply approach aren around ask assume available avoid aware away back bad
based basic become begin behind believe below best better between big bit break bring broke broken bug call came
cannot case cause certain chance change check choose clean clear code come commit common complete confirm consider
continue cool correct couldn create current currently decide decision depend despite didn different directly doesn
don done doubt down during each early easy either else end enough ensure entire error especially even ever every
everything exact exactly example exist expect explain extra fact fail failure fair far feel few figure file final
find fine finish first fix follow forget forward found full further gave general generally get give given go goes
going gone good got great guess handle happen happy hard haven he help her hey hi him his hmm hold hope however idea
implement important improve include instead interest investigate isn issue itself keep kept kind kinda know last
later least leave left less like likely line little long longer look lot made make many matter may maybe mean mention
might mine miss most mostly move much must necessary need never new next nice no none nor normal not note nothing
notice obvious off often oh ok okay old once ones only open option other otherwise over overall own part pass people
per perfect perhaps person place plan plus point possible potential prefer pretty previous probably problem proper
provide put question quick quite rather ready real really reason reasonable recent regard reject relate relevant
remain remember remove rest result review right root run said same saw say second see seem seen sense set several
shall she shouldn show similar simple since small someone something sometimes soon sorry sort sound specific start
stay step stop strange stuff such suggest suppose sure take talk tell test thank therefore thing think though thought
three through thus time today together told took totally towards tried try turn two under understand unless until
update upon use useful usual various via wait want wasn way weird well went whatever whenever whether whole within
without won wonder work worse worth wouldn write written wrong wrote yeah yes `.replaceAll('\n', ' ');
/** One letter, a small number, or what mostly spells grammar in Japanese, Korean and Chinese. */
const GRAMMAR = /^(?:.|\d+)$|[\u3041-\u309f했습니다요는을를은에해하합的了是吗呢吧我你请这那们帮一不在有]/;

function isEveryday(part: string): boolean {
  if (GRAMMAR.test(part) || isStopWord(part)) return true;
  const stem = stemOf(part);
  const forms = [part, stem, `${stem}e`, stem.replace(/i$/, 'y'), part.replace(/(?:s|d|ed|ing|ly)$/, '')];
  return forms.some((form) => EVERYDAY.includes(` ${form} `));
}

export function subjectTerms(text: string): string[] {
  const parts = new Set(wordsIn(text).flatMap(partsOf));
  return unique([...parts].filter((part) => !isEveryday(part)).map(stemOf));
}
