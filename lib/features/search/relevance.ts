// Whether a prompt deserves a reminder at all: what it shares with an item must be too unlikely to be chance.

import { keepEnds } from '../../core/text/cut.ts';
import { contentWords } from '../../core/text/words.ts';
import type { Item } from '../../old/memory/item.ts';
import { CHANCE, chanceOf } from './common-words.ts';
import { Query, type Term, termsIn } from './query.ts';
import { type Ranking, sumOf } from './rank.ts';

const PROMPT_LIMIT = 1200;
/** A name that more items hold than this is the project's everyday vocabulary. */
const RARE_NAME = 8;
/** What a word counts for when only the rest of the item's episode holds it. */
const IN_EPISODE = 0.5;
/** A long prompt shares a few words with many items, so this part of all its words is taken off. */
const BY_CHANCE = 0.25;
/** A smaller memory is no excuse for a weaker match. */
const LEAST_ITEMS = 200;
/** A match must be this many times less likely than one in all the items. */
const MARGIN = 2;
/** The curator's facts are few and short, so they share words by chance more seldom than other items. */
const CURATED = 2;
/** A project repeats its own words, so its share of items with a word is divided by this before it counts as chance. */
const OWN_WORDS = 12;

/** Without everyday words, links, the files of tools under a home folder, and the folders of other full paths. */
export function promptQuery(prompt: string): Query {
  const text = keepEnds(prompt, PROMPT_LIMIT)
    .replace(/\bhttps?:\/\/\S+|(?:~|[\\/](?:home|Users)[\\/][\w.-]+)[\\/]\.\S+/g, ' ')
    .replace(/(?<![\w.])(?:[A-Za-z]:|~)?[\\/](?:[\w.@-]+[\\/])+/g, ' ');
  const terms = contentWords(text).length > 0 ? termsIn(text) : [];
  return new Query(terms.filter((term) => term.isName || chanceOf(term) !== CHANCE.everyday));
}

/** Every project has a `package.json` and a `useEffect`. */
function isOwnName({ word }: Term): boolean {
  const parts = termsIn(word.replace(/(?<=[a-z])(?=[A-Z])|[._]/g, ' '));
  return parts.length > 2 || parts.some((part) => chanceOf(part) <= CHANCE.other);
}

export class Relevance {
  /** Identifiers, file names and error codes, any one of which is enough. */
  readonly rareNames: Term[];
  private readonly ranking: Ranking;
  /** How surprising each word is, as a logarithm. */
  private readonly surprises = new Map<Term, number>();
  private readonly needed: number;

  constructor(ranking: Ranking) {
    const { terms } = ranking.query;
    const { total, frequencies } = ranking.matches;
    const frequencyOf = ({ stem }: Term): number => frequencies.get(stem) ?? 0;
    this.ranking = ranking;
    this.rareNames = terms.filter(
      (term) => frequencyOf(term) <= RARE_NAME && (term.isName ? isOwnName(term) : chanceOf(term) === CHANCE.code),
    );
    for (const term of terms.filter(({ isName }) => !isName)) {
      const chanceHere = frequencyOf(term) / (total + LEAST_ITEMS) / OWN_WORDS;
      this.surprises.set(term, -Math.log(Math.max(chanceOf(term), chanceHere)));
    }
    // The more items there are, the likelier it is that one matches by chance.
    this.needed = Math.log(MARGIN * (total + LEAST_ITEMS)) + BY_CHANCE * this.surpriseOf(terms);
  }

  sharesName(item: Item): boolean {
    return this.rareNames.length > 0 && this.ranking.termsOf(item).some((term) => this.rareNames.includes(term));
  }

  isStrong(item: Item): boolean {
    const held = this.ranking.termsOf(item);
    const inEpisode = this.ranking.episodeOf(item)?.stems;
    const nearby = this.ranking.query.terms.filter((term) => inEpisode?.includes(term.stem) && !held.includes(term));
    const surprise = this.surpriseOf(held) + IN_EPISODE * this.surpriseOf(nearby) + (item.scope ? CURATED : 0);
    return held.length > 0 && surprise > this.needed;
  }

  isStrongText(text: string): boolean {
    const held = this.ranking.query.termsHeldBy(text);
    return this.surpriseOf(held) > this.needed || held.some((term) => this.rareNames.includes(term));
  }

  private surpriseOf(terms: readonly Term[]): number {
    return sumOf(terms, (term) => this.surprises.get(term) ?? 0);
  }
}
