// Written by scripts/fit-scorer.ts. `featuresOf` in excerpts.ts says what each feature is.
export const WEIGHTS: Record<string, number> = {
  bias: -1.1,
  length: 0.9,
  messageLength: -0.47,
  user: -0.59,
  plan: 0.8,
  working: -0.38,
  position: -0.17,
  last: -0.06,
  listed: -0.08,
  question: -0.01,
  code: 0.25,
  afterEdits: 0.66,
  beforeEdit: 0.27,
  afterFailure: -0.02,
  choice: 0.36,
  reason: 0.27,
  diagnosis: 0.18,
  trouble: 0.19,
  change: 0.16,
  wish: 0.49,
  deferral: 0.05,
  hedge: -0.06,
  chore: 0.03,
};

/** The worth from which a paragraph is kept with weight 1, 2 and 3. */
export const CUTOFFS = [-6.99, -6.85, -6.72];
