// Made-up turns of coding work, with a vocabulary that keeps growing, as a real project's does.
import type { Random } from '../sandbox/random.ts';

const words = (text: string): string[] => text.split(' ');
const PARTS = words(
  'cart order invoice payment session token cache queue worker search index report export coupon stock shipment address ' +
    'refund webhook locale currency catalog review upload thumbnail audit schedule ledger gateway profile inbox banner',
);
const ASPECTS = words(
  'total retry timeout parser limit sorting rounding header cursor migration schema lock batch filter format expiry ' +
    'signature encoding pagination fallback threshold snapshot checksum quota',
);
const VERBS = words('Fix Add Speed-up Refactor Document Test Rename Simplify Validate Remove Split Log');
const FAULTS = [
  'drops the last row',
  'runs twice',
  'ignores the time zone',
  'reads a stale value',
  'leaks a connection',
  'overflows',
];
const TOOLS = words(
  'Postgres Redis SQLite polling streaming cron websockets gzip protobuf memoization sharding debouncing',
);
const SYLLABLES = words('ka lo mi ren tus vor pel dan shi gru bex ol fin zu wen ta');

export interface MadeUpTurn {
  request: string;
  outcome: string;
  file: string;
  decision: string;
  cause: string;
  leftOpen: string;
}

export function madeUpTurn(random: Random): MadeUpTurn {
  const [part, aspect, other] = [random.pick(PARTS), random.pick(ASPECTS), random.pick(PARTS)];
  const rare = (): string => Array.from({ length: 4 }, () => random.pick(SYLLABLES)).join('');
  const name = `${rare()}${aspect.charAt(0).toUpperCase()}${aspect.slice(1)}`;
  const [chosen, rejected] = [random.pick(TOOLS), random.pick(TOOLS.toReversed())];
  return {
    request: `${random.pick(VERBS)} the ${part} ${aspect}, it ${random.pick(FAULTS)} for ${other} ${random.below(9000)}`,
    outcome: `\`${name}()\` now checks the ${random.pick(ASPECTS)} before it writes the ${other}, and ${random.below(40) + 2} callers were updated.`,
    file: `src/${part}/${aspect}.ts`,
    decision: `Use ${chosen} for the ${rare()} ${aspect} instead of ${rejected}, because the ${other} ${random.pick(ASPECTS)} ${random.pick(FAULTS)} under load.`,
    cause: `The root cause is that \`${name}()\` ${random.pick(FAULTS)} when the ${rare()} ${other} is empty.`,
    leftOpen: `The ${rare()} ${random.pick(ASPECTS)} of the ${other} still ${random.pick(FAULTS)}.`,
  };
}
