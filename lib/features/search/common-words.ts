// How likely a word is in any project's notes. A young memory is too small to tell common words from rare ones.
import type { Term } from './query.ts';
import { isUnspaced } from './terms.ts';

/** Words that say nothing about the subject of a request. Kept as text: building a set would cost a hook more. */
const EVERYDAY =
  ' able above across actual add against ago agree ahead allow almost along already alright always amount another ' +
  'anymore anyone anything anyway apparently appear apply approach aren around ask assume available avoid aware ' +
  'away back bad based basic become begin behind believe below best better between big bit break bring broke ' +
  'broken bug call came cannot case cause certain chance change check choose clean clear code come commit common ' +
  'complete confirm consider continue cool correct couldn create current currently decide decision depend despite ' +
  'didn different directly doesn don done doubt down during each early easy either else end enough ensure entire ' +
  'error especially even ever every everything exact exactly example exist expect explain extra fact fail failure ' +
  'fair far feel few figure file final find fine finish first fix follow forget forward found full further gave ' +
  'general generally get give given go goes going gone good got great guess handle happen happy hard haven he help ' +
  'her hey hi him his hmm hold hope however idea implement important improve include instead interest investigate ' +
  'isn issue itself keep kept kind kinda know last later least leave left less like likely line little long longer ' +
  'look lot made make many matter may maybe mean mention might mine miss most mostly move much must necessary need ' +
  'never new next nice no none nor normal not note nothing notice obvious off often oh ok okay old once ones only ' +
  'open option other otherwise over overall own part pass people per perfect perhaps person place plan plus point ' +
  'possible potential prefer pretty previous probably problem proper provide put question quick quite rather ready ' +
  'real really reason reasonable recent regard reject relate relevant remain remember remove rest result review ' +
  'right root run said same saw say second see seem seen sense set several shall she shouldn show similar simple ' +
  'since small someone something sometimes soon sorry sort sound specific start stay step stop strange stuff such ' +
  'suggest suppose sure take talk tell test thank therefore thing think though thought three through thus time ' +
  'today together told took totally towards tried try turn two under understand unless until update upon use ' +
  'useful usual various via wait want wasn way weird well went whatever whenever whether whole within without won ' +
  'wonder work worse worth wouldn write written wrong wrote yeah yes ';

/** Words that every software project uses now and then. */
const TECHNICAL =
  ' accept access account action active address adjust agent analyse analysis analyze api app application area ' +
  'argument array aspect assert assign async attempt auth auto automatic backend base bash basis behavior ' +
  'behaviour benefit bin block body boolean boundary branch browser build button cache capture category ci class ' +
  'claude cleanup cli click client close cmd collect column com combine command comment compare compile complex ' +
  'component concept concern condition config configuration configure conflict connect connection console const ' +
  'constant contain content context control convert copy core cost count cover coverage crash critical css custom ' +
  'cycle data database date day db deal debug default define delete dependency deploy describe description design ' +
  'detail detect determine dev develop diff difference dir direct directory disable discuss display dist doc ' +
  'document documentation download drop duplicate edit effect effort element empty enable endpoint enhance entry ' +
  'env environment equal err event exception execute exit export expose extend extension external extract false ' +
  'feature feedback fetch field filter flag flow focus folder force form format frontend func function ' +
  'functionality future generate git github global goal group guide handler head header helper hide high history ' +
  'home hook html http https id identify ignore image impact implementation import increase index individual info ' +
  'information init initial input insert install instruction int integration intend interface internal introduce ' +
  'invalid item job js json jsx key language large latest layout learn length level lib library limit link lint ' +
  'list live load local location log logic loop low main maintain manage manual map mark markdown master match max ' +
  'md mechanism memory merge message metadata method minor minute missing mock mode model modify module moment ' +
  'multiple name nil node npm null number object operation optional order org organize origin original output outside ' +
  'package page parameter parse patch path pattern perform performance phase piece pkg pr practice prepare present ' +
  'preserve prevent primary print priority process produce production program progress project prompt property ' +
  'public pull purpose push py python quality query range raw read readme receive recommend record reduce refactor ' +
  'reference regular release remote rename render repeat replace repo report repository reproduce request require ' +
  'requirement reset resolve resource respect response restore return reuse revert risk role row rule safe sample ' +
  'save scenario scope script search section select send separate server service session setting setup shape share ' +
  'short side simplify single situation size skip slow solution solve source space spec special split src stage ' +
  'standard state status store strategy string structure style submit success successful suite summary support ' +
  'switch sync system table tag target task template temporary term text title tmp todo tool top trace track ' +
  'transform treat trigger true ts tsx txt type ui undefined unique unit unused url usage user util valid validate ' +
  'value variable verify version view warning web window workflow wrap www yaml yml ';

/** The share of items that would hold a word by chance. */
export const CHANCE = { everyday: 1 / 3, syllables: 1 / 8, technical: 1 / 25, other: 1 / 400, code: 1 / 20_000 };

/** Characters that mostly spell grammar: hiragana, Korean endings and particles, Chinese function words. */
const GRAMMAR = /[\u3041-\u309f했습니다요는을를은에해하합的了是吗呢吧我你请这那们帮一不在有]/;

export function chanceOf({ word, stem, isCapitals }: Term): number {
  if (GRAMMAR.test(word) || word.length === 1 || /^\d\d?$/.test(word)) return CHANCE.everyday;
  // One word in katakana or Thai makes several pairs of characters.
  if (isUnspaced(word)) return word < '\u3400' ? CHANCE.syllables : CHANCE.technical;
  const forms = [word, stem, `${stem}e`, stem.replace(/i$/, 'y'), word.replace(/(?:s|d|ed|ing|ly)$/, '')];
  const isIn = (list: string): boolean => forms.some((form) => list.includes(` ${form} `));
  if (isIn(EVERYDAY)) return CHANCE.everyday;
  if (isIn(TECHNICAL) || /^\d+$/.test(word)) return CHANCE.technical;
  // Such as ECONNRESET or TS2345.
  return isCapitals && /^(?:e[a-z]{4,}|sig[a-z]{3,}|[a-z]+\d{3,})$/.test(word) ? CHANCE.code : CHANCE.other;
}
