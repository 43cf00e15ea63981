// The two tables of openings. Nothing else in the diary goes by what words mean.
import type { Section } from '#format';

/** Labels, which a colon, a verb or the line's end must follow; then phrases, which may run on. In lower case. */
const FILING: Record<Exclude<Section, 'done'>, [labels: string, phrases: string]> = {
  decided: [
    'decision|decided|décision|decisión|entscheidung|рішення|決定|决定',
    "(?:i|we)(?:'ve| have)? (?:decided|chose)|(?:let's|we'll) (?:use|go with|keep|stick with)|(?:nous avons|j'ai) décidé|decidimos|wir haben (?:uns )?entschieden|ми вирішили|我们决定",
  ],
  encountered: [
    '(?:the )?(?:root )?cause|the (?:real )?(?:issue|problem|bug)|found it|wrong turn|dead end|ruled out|gotcha|lesson|la cause|causa(?: raíz)?|ursache|причина|(?:根本)?原因',
    'i (?:tried|ruled out)|(?:i )?found the (?:root cause|cause|bug|issue|problem)|it turns out',
  ],
  pending: [
    'next steps?|next|still (?:to do|open)|to ?do|remaining(?: work)?|left to do|follow-ups?|blocker|blocked|prochaines étapes|reste à faire|próximos pasos|pendiente|nächste schritte|noch offen|наступні кроки|次のステップ|残作業|下一步|待办',
    "(?:i'm|we're|i am) blocked",
  ],
};
const AFTER_LABEL = String.raw`\s*(?:[:：!.—–]|-\s|\n|$)| (?:is|was) |は|是`;
const NOTHING = /^[^:：\n]*[:：\n][\s*-]*(?:none|nothing|n\/a)\b/;

const LASTING =
  /^(?:please )?(?:remember(?: that (?!time (?:the|when|i|we|you)\b)|:)|from now on\b|going forward\b|(?:always|never) (?<verb>[a-z]+) |désormais|dorénavant|a partir de ahora|recuerda que |ab (?:jetzt|sofort) |merke dir|відтепер|запам.ятай|今後は|从现在起|以后都|记住[：:，])/;
/** After "always" or "never", these begin a report or a figure of speech, and no order. */
const NO_ORDER =
  /(?:[^s]s|[^e]ed|[a-z]{3}ing)$|^(?:mind|the|a|an|in|on|at|so|again|before|ever|been|seen|saw|had|heard|knew|thought|said|got|did|done|ran|went|came|took|made|gave|felt|found|broke|broken|gone|meant|wrote|told|good|nice|happy|you|it|this|that|one|with|after|when|null|undefined|empty|zero|true|false|wrong|slow|stuck|red|green)$/;
const LONGEST_RULE = 300;
const OPENINGS = Object.entries(FILING).map(([section, [labels, phrases]]) => {
  return [section as Section, new RegExp(`^(?:(?:${labels})(?:${AFTER_LABEL})|(?:${phrases})(?![a-z]))`)] as const;
});

export function sectionOf(paragraph: string): Section | undefined {
  const opening = paragraph.slice(0, 120).toLowerCase().replaceAll('**', '').replaceAll('’', "'");
  return NOTHING.test(opening) ? undefined : OPENINGS.find(([, pattern]) => pattern.test(opening))?.[0];
}

export function isMeantToLast(message: string): boolean {
  const match = message.length <= LONGEST_RULE && !/[\n?？]/.test(message) && LASTING.exec(message.toLowerCase());
  return !!match && !NO_ORDER.test(match.groups?.verb ?? '');
}
