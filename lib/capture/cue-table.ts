// Cue words, by language. Phrases are lower case and split by `|`. They match whole words, or the start of a word
// if they end in `*`; in Japanese and Chinese they match anywhere. To add a language, add an entry.

export type Cue =
  /** A choice was made. */
  | 'decision'
  /** One thing over another. The rejected one follows the cue, or precedes it in Japanese. */
  | 'contrast'
  /** A person lays down a rule. */
  | 'rule'
  | 'reason'
  | 'cause'
  | 'ruledOut'
  /** An earlier statement was wrong. */
  | 'correction'
  | 'openWork'
  | 'blocker'
  | 'offer'
  /** The agent says what it is about to look at. */
  | 'narration'
  | 'yes'
  | 'no'
  /** Pleasantries and exclamations. */
  | 'filler'
  /** The person carries on with the task in hand. */
  | 'carryOn';

export const CUE_TABLE: Record<string, Record<Cue, string>> = {
  en: {
    decision:
      "decid*|decision*|chose|chosen|opted|going with|go with|went with|settled on|we'll use|we will use|i'll use|let's use|let's keep|we'll keep|switch to|switched|switching|stick with|rejected|deliberately|intentionally|on purpose|agreed",
    contrast: 'instead of|rather than|in favor of|in favour of|instead',
    rule: "always|never|must|don't|do not|should not|shouldn't|from now on|prefer|make sure|no need|we should|let's|use|keep|without",
    reason: 'because|since|so that|to avoid|due to|otherwise|why|reason',
    cause:
      "root cause|the cause|caused by|causes|culprit|found it|found the|the issue is|the issue was|the problem is|the problem was|the problem|the bug is|the bug was|turns out|turned out|fails because|failed because|failing because|that's why|which is why|comes from|gotcha",
    ruledOut:
      "ruled out|rule out|rules out|not the cause|isn't the cause|wasn't the cause|not the problem|not the issue|didn't help|did not help|didn't work|did not work|no effect|no difference|red herring|dead end|not to blame",
    correction:
      'i was wrong|actual cause|real cause|real root cause|actual root cause|after all|correction|was wrong|misdiagnos*|actually',
    openWork:
      "todo|still need*|still to do|still open|still fail*|not yet|left to do|remaining|remains to|next step*|follow-up|for now|for later|deferred|postpon*|pending|haven't|tomorrow|unresolved|not implemented",
    blocker: 'blocked|blocker*|waiting for|waiting on',
    offer: 'want me to|would you like|shall i|should i|do you want',
    narration: "let me|i'll check|i'll look|i'll start|now i'll|now i need|let's see|let's check",
    yes: 'yes|yeah|yep|sure|ok|okay|go ahead|do it|do that|sounds good|please do|lgtm|agreed',
    no: 'no|nope|not now|skip|leave it',
    filler:
      "thanks|thank you|thx|cheers|great|perfect|excellent|nice|cool|awesome|done|all done|good|got it|hi|hello|bye|you're welcome|you're right|you're absolutely right|good catch|great catch|good point|good question|great question|no problem|anytime|a lot|so much|that's all",
    carryOn: 'continue|go on|carry on|keep going|proceed|resume|where were we|pick up',
  },
  fr: {
    decision: 'décid*|décision|choisi*|opté|on garde|on utilise|nous utiliserons|on part sur|retenu*',
    contrast: 'au lieu de|au lieu du|plutôt que|à la place de',
    rule: 'toujours|jamais|il faut|ne pas|utilise|utilisons|désormais',
    reason: "parce que|parce qu'*|car|puisque|afin de|à cause de",
    cause:
      'la cause|cause racine|le problème vient|le problème est|le problème était|provient de|causé par|le bug vient',
    ruledOut: "écarté*|exclu|pas la cause|n'a pas marché|n'a rien changé|sans effet",
    correction: 'en fait|vraie cause|je me suis trompé',
    openWork: 'il reste|reste à|à faire|pas encore|prochaine étape|prochaines étapes|plus tard|pour le moment',
    blocker: 'bloqué*|en attente de',
    offer: 'voulez-vous|veux-tu|souhaitez-vous|dois-je',
    narration: 'je vais vérifier|laissez-moi|je regarde',
    yes: "oui|d'accord|vas-y|allez-y",
    no: 'non',
    filler: 'merci|beaucoup|parfait|super|bonjour|de rien',
    carryOn: 'continuons|continuez|reprends',
  },
  es: {
    decision: 'decidi*|decidí|decisión|elegi*|elegí|optamos|opté|usaremos|vamos a usar|nos quedamos con',
    contrast: 'en lugar de|en vez de',
    rule: 'siempre|nunca|hay que|no uses|usa|usemos|a partir de ahora',
    reason: 'porque|ya que|debido a|para evitar',
    cause: 'la causa|causa raíz|el problema es|el problema era|se debe a|se debía a|causado por',
    ruledOut: 'descart*|no es la causa|no funcionó|sin efecto',
    correction: 'en realidad|causa real|me equivoqué',
    openWork:
      'pendiente*|falta|faltan|queda por|todavía no|aún no|siguiente paso|próximo paso|próximos pasos|por ahora',
    blocker: 'bloquead*|a la espera de',
    offer: 'quieres que|quiere que|te gustaría',
    narration: 'déjame|voy a revisar',
    yes: 'sí|vale|de acuerdo|adelante|hazlo',
    no: 'mejor no',
    filler: 'gracias|muchas|perfecto|genial|hola|de nada|listo',
    carryOn: 'continúa|sigue|sigamos',
  },
  de: {
    decision: 'entschied*|entscheid*|gewählt|wir verwenden|wir nehmen|wir nutzen|wir bleiben bei|umgestellt',
    contrast: 'statt|anstatt|anstelle',
    rule: 'immer|niemals|nie|muss|verwende|nutze|ab jetzt',
    reason: 'weil|denn|wegen|damit',
    cause: 'ursache|das problem ist|das problem war|liegt an|lag an|liegt daran|lag daran|verursacht',
    ruledOut: 'ausgeschlossen|nicht die ursache|nicht geholfen|nicht funktioniert|verworfen',
    correction: 'tatsächlich|eigentliche ursache|ich lag falsch',
    openWork:
      'noch offen|offen|noch nicht|muss noch|müssen noch|fehlt noch|nächster schritt|nächste schritte|später|ausstehend|vorerst',
    blocker: 'blockiert|warten auf',
    offer: 'soll ich|möchtest du|möchten sie',
    narration: 'lass mich|ich schaue|ich prüfe',
    yes: 'ja|einverstanden|mach das|gerne',
    no: 'nein',
    filler: 'danke|vielen dank|perfekt|prima|hallo|gern geschehen|fertig',
    carryOn: 'weiter|mach weiter',
  },
  uk: {
    decision: 'виріши*|рішення|обра*|вибра*|будемо використовувати|використовуємо|залишаємо|перейшли на',
    contrast: 'замість|а не',
    rule: 'завжди|ніколи|потрібно|треба|використовуй|відтепер',
    reason: 'тому що|бо|оскільки|через те|щоб',
    cause: 'причин*|проблема в|проблема у|проблема була|виявилося|спричин*',
    ruledOut: 'виключ*|відкину*|не допомогло|не спрацювало|не причина',
    correction: 'насправді|справжня причина|я помилився',
    openWork:
      'залишилося|залишилось|залишається|ще не|ще треба|ще потрібно|наступний крок|наступні кроки|пізніше|поки що',
    blocker: 'заблоков*|чекаємо на',
    offer: 'хочете|хочеш|чи потрібно',
    narration: 'перевірю|подивлюся',
    yes: 'так|гаразд|давай|добре',
    no: 'ні',
    filler: 'дякую|чудово|привіт|будь ласка|готово',
    carryOn: 'продовж*',
  },
  ja: {
    decision: '決定|決め|採用|ことにし|にします|方針|選択しました|選びました|切り替え',
    contrast: 'の代わりに|ではなく|のかわりに',
    rule: '必ず|しないで|禁止|常に|不要|使って|べき',
    reason: 'ため|ので|理由|なぜなら|から',
    cause: '原因|問題は|判明|起因|せいで',
    ruledOut: '除外|原因ではな|原因ではあり|効果がな|効果なし|解決しません|無関係',
    correction: '実際には|本当の原因|訂正|誤りでした',
    openWork: '未対応|未実装|未完了|残り|残って|次のステップ|後で|今後|保留|まだ|残課題',
    blocker: 'ブロックされ|待ちです',
    offer: 'ましょうか|しますか|よろしいですか',
    narration: '確認します|見てみます|調べます|調査します',
    yes: 'はい|お願いします|それで',
    no: 'いいえ|やめて',
    filler: 'ありがとうございます|ありがとう|どういたしまして|了解|承知しました|こんにちは',
    carryOn: '続けて|続き',
  },
  zh: {
    decision: '决定|決定|采用|選用|选择|改用|改为|方案是',
    contrast: '而不是|而非|代替|取代',
    rule: '必须|不要|总是|始终|禁止|一律',
    reason: '因为|由于|为了|以免',
    cause: '原因|根因|问题在于|问题是|导致|问题出在',
    ruledOut: '排除|不是原因|没有效果|无效|没用|无关',
    correction: '实际上|真正的原因|更正|我错了',
    openWork: '待办|还需|尚未|还没|下一步|以后|暂时|剩余|待处理|未完成',
    blocker: '阻塞|卡在',
    offer: '要我|需要我|是否需要',
    narration: '让我|我来看|我先看',
    yes: '好的|是的|可以|同意',
    no: '不用|不了',
    filler: '谢谢|不客气|你好|太好了',
    carryOn: '继续',
  },
};
