// Whether a prompt and an item are about the same thing: the words they share must be too unlikely to be chance.
import { keepEnds } from '../../core/text/cut.ts';
import { CHANCE, chanceOf } from './common-words.ts';
import { Findings, type Lead, termsOfLead } from './findings.ts';
import { Query, termsIn } from './query.ts';
import { phraseEnds, weightOfAll } from './rank.ts';
import { fold, isUnspaced } from './terms.ts';

const PROMPT_LIMIT = 1200;
/** What is known of words in general counts as much as this many of the project's own items. */
const PRIOR_ITEMS = 400;
/** It takes many more to show that a common word is rare here. */
const COMMON_PRIOR_ITEMS = 4000;
/** A smaller memory is no excuse for a weaker match. */
const LEAST_ITEMS = 100;
/** A word that more items hold than this is too common to lead anywhere. */
const MOST_HOLDERS = 600;
const MOST_LEADS = 12;
// These are logarithms of odds, like the weights.
const MARGIN = 2.5;
const PHRASE = 1.5;
const EVERYDAY = 0.3;
/** A long prompt shares a few words with many items, so the smaller the shared part, the more is needed. */
const UNSHARED = 3;
/** Words on one subject come together, so each further one proves less. */
const FADING = 0.85;

/** The terms of a prompt, without what all of a project's links and full paths have in common. */
export function promptQuery(prompt: string): Query {
  const text = keepEnds(prompt, PROMPT_LIMIT)
    .replace(/\bhttps?:\/\/\S+/g, ' ')
    .replace(/(?<![\w.])(?:[A-Za-z]:|~)?[\\/](?:[\w.@-]+[\\/])+/g, ' ');
  return new Query(termsIn(text));
}

export class Evidence {
  readonly query: Query;
  /** The terms that are worth looking up. */
  readonly telling: Query;
  /** How surprising each of the prompt's terms is in an item, as a logarithm. */
  readonly weights: number[];
  private readonly findings: Findings;
  private readonly tellingWeights: number[];
  /** The weights of the terms that were too common to be listed, which any lead may hold. */
  private readonly unlisted: number[];
  private readonly whole: number;

  constructor(query: Query, lookUp: (telling: Query, most: number) => Findings) {
    const chances = new Map(query.terms.map((term) => [term, chanceOf(term)]));
    const telling = query.terms.filter((term) => chances.get(term) !== CHANCE.everyday);
    this.query = query;
    this.telling = new Query(telling);
    this.findings = telling.length > 0 ? lookUp(this.telling, MOST_HOLDERS) : new Findings([], [], 0);
    const { frequencies, total } = this.findings;
    this.tellingWeights = telling.map((term, number) => {
      const chance = chances.get(term) ?? 1;
      // The item that matches says nothing about chance.
      const others = Math.max(0, (frequencies[number] ?? 0) - 1);
      const shareWith = (prior: number): number => (others + prior * chance) / (total + prior);
      return -Math.log(Math.max(shareWith(PRIOR_ITEMS), chance > CHANCE.other ? shareWith(COMMON_PRIOR_ITEMS) : 0));
    });
    this.weights = query.terms.map((term) => this.tellingWeights[telling.indexOf(term)] ?? EVERYDAY);
    this.unlisted = this.tellingWeights.filter((_, number) => (frequencies[number] ?? 0) > MOST_HOLDERS);
    this.whole = weightOfAll(this.weights.keys(), this.weights);
  }

  /** Above 0, the match is strong. */
  of(text: string): number {
    const places = this.query.placesIn(text);
    // Overlapping pairs of characters follow each other anyway, and prove no phrase.
    const isWord = (number: number): boolean =>
      (this.weights[number] ?? 0) > EVERYDAY && !isUnspaced(this.query.terms[number]?.word ?? '');
    const phrases = phraseEnds(places).filter((number) => isWord(number) && isWord(number - 1));
    return this.surplus(
      [...places.keys()].map((number) => this.weights[number] ?? 0),
      phrases.length,
    );
  }

  /** The entries that may be a strong match, the likeliest first. */
  leads(isWanted: (shape: number) => boolean): Lead[] {
    const rate = (sum: number, _terms: number, shape: number): number => (isWanted(shape) ? sum : 0);
    const leads = this.findings.best({ weights: this.tellingWeights, rate }, MOST_LEADS);
    return leads.filter((lead) => this.atBest(termsOfLead(lead)) > 0);
  }

  /** Whether some stretch of a document, read with its title, is a strong match. */
  isInDocument(title: string, document: string, stretch: number): boolean {
    const text = fold(document);
    const inTitle = [...this.telling.placesIn(title).keys()];
    const matches: { at: number; termNumbers: readonly number[] }[] = [];
    this.telling.eachMatch(text, (termNumbers, at) => matches.push({ at, termNumbers }));
    const isStrongFrom = ({ at }: { at: number }, index: number): boolean => {
      const held = new Set(inTitle);
      for (let next = index; (matches[next]?.at ?? Infinity) < at + stretch; next++) {
        for (const number of matches[next]?.termNumbers ?? []) held.add(number);
      }
      return this.atBest([...held]) > 0 && this.of(`${title} ${text.slice(at, at + stretch)}`) > 0;
    };
    return (inTitle.length > 0 && this.of(title) > 0) || matches.some(isStrongFrom);
  }

  /** About the most that a text with these of the telling terms can reach. */
  private atBest(termNumbers: readonly number[]): number {
    const weights = termNumbers.map((number) => this.tellingWeights[number] ?? 0);
    return this.surplus([...weights, ...this.unlisted, 3 * EVERYDAY], termNumbers.length - 1);
  }

  private surplus(weights: number[], phrases: number): number {
    const shared = weightOfAll(weights.keys(), weights);
    const parts = [...weights, ...Array<number>(phrases).fill(PHRASE)].sort((a, b) => b - a);
    const proof = parts.reduce((sum, weight, rank) => sum + weight * FADING ** Math.max(0, rank - 1), 0);
    // The more items there are, the likelier it is that one matches by chance.
    const needed = Math.log(this.findings.total + LEAST_ITEMS) + MARGIN;
    return proof - UNSHARED * Math.log(this.whole / shared) - needed;
  }
}
