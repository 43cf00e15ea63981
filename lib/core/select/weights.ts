// Written by scripts/fit-scorer.ts. `featuresOf` in excerpts.ts says what each feature is.
export const WEIGHTS: Record<string, number> = {
  bias: -1.1,
  length: 0.95,
  messageLength: -0.47,
  user: -0.59,
  plan: 0.82,
  working: -0.38,
  position: -0.15,
  last: -0.04,
  listed: -0.1,
  question: 0.01,
  code: 0.25,
  afterEdits: 0.68,
  beforeEdit: 0.25,
  afterFailure: -0.18,
  choice: 0.34,
  reason: 0.27,
  diagnosis: 0.21,
  trouble: 0.23,
  change: 0.17,
  wish: 0.46,
  deferral: 0.03,
  hedge: -0.05,
  chore: -0.02,
};

/** The worth from which a paragraph is kept with weight 1, 2 and 3. */
export const CUTOFFS = [-6.96, -6.83, -6.7];
