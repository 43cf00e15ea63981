// SEAM
export function serve(): never {
  throw new Error('This command is not built yet');
}
