export async function buildPlugin(_root) {}
