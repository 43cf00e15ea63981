const TEXTS_KEPT = 500;

/** Remembers the answers for the latest texts. Each new turn is compared with the same few hundred lines. */
export function memoized<Answer>(workOut: (text: string) => Answer): (text: string) => Answer {
  const answers = new Map<string, Answer>();
  return (text) => {
    const answer = answers.get(text) ?? workOut(text);
    if (answers.size === TEXTS_KEPT) answers.clear();
    answers.set(text, answer);
    return answer;
  };
}
