// SEAM
export function run(): never {
  throw new Error('This command is not built yet');
}
