export const FIRST = {
  description: 'Checkout times out under load',
  diagnosis: 'The database pool is too small: p95 is 4.2 s at 50 users.',
  wrongTurns: ['Raising the HTTP timeout: requests only queued for longer.'],
};

/** A handoff with all five sections. */
export const handoffText = ({ description, diagnosis, wrongTurns } = FIRST) => `---
description: ${description}
---
# Checkout

## Diagnosis
${diagnosis}

## Root causes
1. src/checkout.ts:42 holds a connection while it waits.

## Wrong turns
${wrongTurns.map((turn) => `- ${turn}`).join('\n')}

## Plan
1. Add test/load.test.ts. Done when p95 is under 500 ms; verify with \`npm run load\`.

## Landmines
- Staging shares its database with billing.
`;

export const PATH = '.memory/handoffs/handoff-checkout.md';

export const save = (shop, input, ...flags) => shop.cli(['handoff', 'save', 'checkout', ...flags], { input });
