// Answering the curator by hand, through `curate --print` and `--apply`.

/** Captures a session of [request, reply] pairs. */
export function talk(shop, turns, options = {}) {
  const session = shop.session(options);
  for (const [request, reply] of turns) session.turn(request, reply);
  session.stop();
  return session;
}

/** Prints the next request. `handle` finds the known fact that holds some words. */
export function printed(shop) {
  const found = shop.json('curate', '--print');
  const facts = found.request.match(/^M\d+ .*/gm) ?? [];
  return { ...found, handle: (words) => facts.find((line) => line.includes(words))?.split(' ')[0] };
}

/** Applies a reply to the request that was last printed. */
export function answer(shop, reply) {
  const input = typeof reply === 'string' ? reply : JSON.stringify(reply);
  const { code, stdout, stderr } = shop.cli(['curate', '--apply', '-', '--json'], { input });
  const { applied = [], rejected = [] } = JSON.parse(stdout || '{}');
  return { code, stderr, applied, reasons: rejected.map(({ reason }) => reason) };
}

/** A fact is a lasting decision of the user's from the first turn, and its own quote, unless it says otherwise. */
export function write(shop, facts, rest = {}) {
  const usual = { kind: 'decision', said: 'user', scope: 'project', from: ['T1'] };
  return answer(shop, {
    task: 'Work.',
    facts: facts.map((fact) => ({ ...usual, quote: fact.text, ...fact })),
    ...rest,
  });
}

/** One turn, and the reply that `facts` makes with the request's handles. */
export function curated(shop, request, facts, options = {}) {
  talk(shop, [[request, 'Understood.']], options);
  return write(shop, facts(printed(shop).handle));
}
