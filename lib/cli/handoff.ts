// SEAM
function draft(): never {
  throw new Error('This command is not built yet');
}

export { draft, draft as save, draft as list, draft as show, draft as start, draft as resolve };
