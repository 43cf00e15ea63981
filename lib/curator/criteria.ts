// SEAM
export const DEFAULT_CRITERIA = '# What is worth keeping\n';
