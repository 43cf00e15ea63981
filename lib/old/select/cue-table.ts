// Cue words, by language. Phrases are lower case and split by `|`. They match whole words, or the start of a word
// if they end in `*`; in Japanese and Chinese they match anywhere, and have two characters or more. A phrase inside a
// longer one is not heard, so "not the cause" is no cause.

const en = {
  /** A choice was made. */
  decision:
    "decided|decision is|decision was|chose|opted|going with|go with|went with|settled on|we'll use|we will use|let's use|let's keep|let's set|we'll keep|let's switch|switched from|we switched|we moved from|we migrated|we now use|stick with|sticking with|we agreed|change of plan*|changed my mind|we no longer|we're moving to|we are moving to|we're switching to|we are switching to",
  /** Marks a choice as a label or a heading. */
  choiceLabel: 'decision|decisions',
  /** Opens a part of the decision before it. */
  part: 'why|reason|rationale|because|rejected|we rejected|i rejected|i considered|we considered|alternative*|constraint*',
  /** One thing over another. The rejected one follows the cue, or precedes it in Japanese. */
  contrast: 'instead of|rather than|in favor of|in favour of',
  /** One thing over another that is not named. */
  instead:
    'instead|no longer use|no longer need*|no longer have to|anymore|any more|scratch that|scrap that|strike that|on second thought*',
  /** Opens a person's rule that names a means. */
  use: "use|we use|only use|switch to|i'll use|i used",
  /** Opens a person's rule. */
  rule: "don't|do not|prefer|avoid|stop using|we don't use",
  /** Opens a person's rule that is meant to last. */
  standing: 'always|never|remember|we never|we always|from now on|going forward|i prefer',
  negation:
    "not|never|don't|do not|avoid|stop using|against|won't|we don't use|we never|no longer need*|no longer have to",
  /** What is said holds for the moment only. */
  passing:
    'yet|for now|right now|today|this session|this time|this task|this pr|for the moment|temporar*|anything|until|till|while i|while we|meanwhile|in the meantime|tonight|this morning|this afternoon|this week|this sprint',
  /** The speaker's own day, which is no matter of the project. */
  offWork: 'lunch|dinner|a break|a walk|go home|to bed|day off|call it a day|vacation|on holiday',
  /** Before a colon: what follows is a text to work on, and not the speaker's own word. */
  quoting: 'translate|rephrase|reword|proofread|the grammar|the spelling|to say|should say|should read|says|said|wrote',
  /** A question about the order of the work, or about a release. */
  agenda: 'next|first|now|proceed|version|bump|like me to',
  cause:
    'cause is|cause was|real cause|actual cause|culprit is|culprit was|fails because|failed because|failing because|failing due to|failed due to|fails due to|was caused by|crashes because|crashed because|broke because|the problem was|the issue was|the bug was|turns out|turned out',
  /** Marks a cause as a label or a heading. */
  causeLabel: 'root cause|root causes|cause|culprit|gotcha|lesson learned',
  attempt: 'tried|attempted|hypothesis|suspected',
  /** Rules out what was attempted. */
  noEffect: "didn't work|did not work|didn't fix|did not fix|changed nothing|was wrong|rejected|reverted|still",
  ruledOut:
    "ruled out|ruled it out|ruled that out|rules out|rules that out|rules it out|can rule out|not the cause|not the root cause|isn't the cause|wasn't the cause|not the problem|isn't the problem|wasn't the problem|not the issue|isn't the issue|wasn't the issue|not the culprit|isn't the culprit|was not it|wasn't it|didn't help|did not help|had no effect|made no difference|made things worse|made it worse|red herring|wrong turn*|disproved",
  /** An earlier statement was wrong. */
  correction:
    "i was wrong|real cause|actual cause|actual root cause|real root cause|correction|misdiagnos*|that's wrong|that is wrong|you're wrong",
  openWork:
    'still need|still needs|still to do|still to be done|still have to|next we need|left for later|left to do|remains to be|the next step is|not yet implemented|not implemented yet',
  /** Marks open work as a label or a heading. */
  workLabel:
    "todo|todos|to do|pending|remaining|follow-up*|outstanding|next|next up|next step*|what's left|still open|open question*|open items|remaining work|remaining task*|remaining items|pending work",
  /** Opens a blocker. */
  blocker: "blocked on|blocked by|blocked until|i'm blocked|we're blocked|blocker|blockers",
  /** Follows a label that has nothing under it. */
  nothing: 'none|nothing|no|0|n a|all',
  /** A person puts something off. */
  postponing:
    'for later|until later|maybe later|that later|it later|this later|for tomorrow|until tomorrow|another time|remind me to',
  /** Something is left out of the work. */
  deferral:
    "for now|later|tomorrow|next week|future|deferred|postponed|follow-up|separate pr|haven't|not yet|skip|skipped|leave|leaving|i left|except|out of scope",
  offer: 'want me to|would you like|shall i|should i|should we|do you want|would you prefer|do you prefer',
  option: 'option|options|approaches|alternative*|which',
  /** The agent favours one way. */
  advice:
    "recommend*|i'd suggest|i suggest|i lean|i'd lean|i'd go|cleanest|simplest|cleaner|simpler|safer|best approach",
  reason:
    'because|since|so that|so|to avoid|to prevent|due to|otherwise|why|reason|which means|this means|this way|this ensures',
  /** A problem is explained. */
  diagnosis:
    "found it|found the|the issue|the problem|the bug|the reason|real issue|that's why|that explains|comes from|causes|caused|causing|the fix|solution|workaround",
  trouble:
    "fail*|error*|bug|bugs|broke*|break*|crash*|panic*|wrong|missing|mismatch*|stale|invalid|conflict*|leak*|race|hang*|lost|ignored|silently|incorrect*|can't|cannot|doesn't|does not|isn't|won't",
  /** Something was made, kept or dropped. */
  change:
    'added|created|implemented|replaced|fixed|moved|renamed|changed|removed|updated|kept|dropped|reverted|deliberately|intentionally|no longer|now uses|now only',
  /** A person says how it should be. */
  wish: "let's|i'd like|i want|we want|should|must|needs to|need to|i think|can we|could we|how about|what about",
  hedge: 'might|maybe|perhaps|could|would|possibly|i think|i guess|i wonder|probably|likely|whether|if',
  /** Opens a question that is put as an order. */
  asking: 'tell me|show me|remind me|list|summari*|recap|explain|what|why|how|find|check',
  /** The agent says what it is about to do. */
  intent: "now|i'll|i need to|let me|let's|also",
  /** The same, in so many words. */
  narration:
    "let me|i'll check|i'll look|i'll start|i'll run|i'll read|now i'll|now i need|now i have|now i understand|now let's|let's see|let's check|here's what|here's a summary|here's the summary|here is what",
  /** The routine of the work, which settles nothing. */
  chore:
    'commit|committed|uncommitted|push|pushed|merge|rebase|pr|pull request|to main|to master|branch|restart|rerun|undo|revert|lint|typecheck|typo|tests pass|checks pass|anything else',
  /** The agent passes on what a page or a program said. */
  hearsay:
    'page says|page said|page recommends|page suggests|page tells|page states|page contains|page included|page includes|site says|article says|readme says|output says|output said|output contains|output included|result says|according to the page|according to the site|it says|which says|that says|sources',
  /** The agent speaks from its memory. */
  recall:
    'from memory|my memory|to memory|memory says|project memory|long memory|my notes|the notes|last session|previous session|earlier session*|last time|previously|earlier we|as noted|i recall|i remember',
  agreement:
    "you're right|you're absolutely right|good point|great point|good catch|great catch|good call|good idea|agreed|makes sense|fair point",
  yes: 'yes|yeah|yep|sure|ok|okay|go ahead|go for it|do it|do that|sounds good|please do|lgtm|agreed',
  no: "no|nope|nah|not now|skip it|leave it|let's not",
  filler:
    "also|and|but|actually|sorry|thanks|thank you|thx|cheers|please|great|perfect|excellent|nice|cool|awesome|done|all done|good|got it|understood|noted|will do|hi|hello|bye|ah|oh|hmm|i see|now|exactly|that|you're welcome|good question|great question|no problem|a lot|so much|that's all",
  carryOn: "continue|go on|carry on|keep going|proceed|resume|where were we|pick up|let's keep going|let's continue",
  /** Means nothing, and is listed to silence a cue inside it. */
  neutral:
    "nothing left to do|no errors|no failures|error handling|error message*|don't know|don't think|don't see|don't understand|don't worry|don't stop|never mind|use case*",
};

/** What a phrase tells about the sentence that it stands in. */
export type Cue = keyof typeof en;

export const CUE_TABLE: Record<string, Partial<Record<Cue, string>>> = {
  en,
  fr: {
    decision: 'décidé|décidons|choisi*|opté|on garde|nous utiliserons|on part sur|retenu*|utilisons|passés de|passé de',
    choiceLabel: 'décision*',
    part: 'raison|rejeté*|contrainte*',
    contrast: 'au lieu de|au lieu du|au lieu d|plutôt que|plutôt qu|à la place de|à la place du',
    instead: 'à la place|plutôt',
    use: 'utilise|utilisez|utiliser|on utilise|nous utilisons',
    rule: "n'utilise*|ne modifie*|ne touche*|évite*",
    standing: 'toujours|jamais|ne jamais|désormais|il faut toujours',
    negation: "pas|jamais|ne jamais|n'utilise*",
    passing: "pour l'instant|pour le moment|aujourd'hui|cette session|pas encore|jusqu'à|pendant que|cette semaine",
    cause:
      'la cause|cause racine|cause principale|vraie cause|causé par|causée par|échoue parce|échouait parce|le problème vient|le problème venait|le bug vient|le bug venait',
    attempt: 'essayé|hypothèse',
    noEffect: "n'a pas marché|n'a pas fonctionné|n'a rien changé|sans effet",
    ruledOut: 'écarté*|pas la cause|fausse piste',
    correction: 'vraie cause|je me suis trompé*|en réalité',
    openWork: 'il reste à|reste à faire|il faut encore',
    workLabel: 'à faire|restant*|prochaine étape|prochaines étapes|en suspens',
    blocker: 'bloqué*',
    nothing: 'rien|aucun*',
    postponing: 'pour plus tard|on verra plus tard',
    deferral: "plus tard|pour le moment|pour l'instant|demain|sauf|laisse",
    offer: 'voulez-vous|veux-tu|souhaitez-vous|dois-je',
    option: 'option*|approche*|choix',
    advice: 'je recommande|je suggère|je propose|le plus simple',
    reason: 'parce que|parce qu|car|puisque|afin de|à cause de|donc|pour éviter',
    diagnosis: "le problème|le bug|j'ai trouvé|provient de|provenait de|il s'avère|c'est pourquoi",
    trouble: 'échou*|échec*|erreur*|plante*|manqu*|impossible|ne peut pas|ne fonctionne pas',
    change: "ajouté|créé|corrigé|j'ai gardé|j'ai laissé|volontairement",
    wish: 'je préfère|je veux|je voudrais|il faut|peut-on',
    hedge: 'peut-être|pourrait',
    asking: 'dis-moi|rappelle-moi|résume|explique',
    narration: 'je vais vérifier|je vais regarder|laissez-moi|je regarde',
    chore: 'les tests passent|relis|pousse',
    hearsay: 'la page dit|la page indique|selon la page',
    recall: "d'après la mémoire|mes notes|la dernière fois|session précédente",
    agreement: 'vous avez raison|tu as raison|bonne idée|bien vu',
    yes: "oui|d'accord|vas-y|allez-y",
    no: 'non',
    filler: "merci|beaucoup|parfait|super|bonjour|de rien|entendu|c'est fait|c'est noté",
    carryOn: 'continuons|continuez|reprends',
    neutral: 'rien à faire|il ne reste rien|aucune erreur',
  },
  es: {
    decision:
      'decidimos|decidido|decidí|elegimos|elegido|elegí|optamos|opté|usaremos|usemos|vamos a usar|nos quedamos con|cambiamos de',
    choiceLabel: 'decisión|decisiones',
    part: 'motivo|rechazad*|restricción',
    contrast: 'en lugar de|en lugar del|en vez de|en vez del',
    instead: 'en su lugar|mejor usa',
    use: 'usa|usar|utiliza|usamos|mejor usa',
    rule: 'no uses|no toques|no cambies|evita',
    standing: 'siempre|nunca|a partir de ahora',
    negation: 'no|nunca|no uses',
    passing: 'por ahora|todavía|hoy|esta sesión|hasta que|mientras|esta semana',
    cause:
      'la causa|causa raíz|causa real|se debe a|se debía a|causado por|causada por|falla porque|fallaba porque|el problema era',
    attempt: 'probé|intenté|hipótesis',
    noEffect: 'no funcionó|no ayudó|sin efecto',
    ruledOut: 'descart*|no es la causa|no era la causa',
    correction: 'en realidad|causa real|me equivoqué',
    openWork: 'falta por|todavía falta|aún falta|queda por',
    workLabel: 'pendiente*|falta|por hacer|siguiente paso|próximo paso|próximos pasos',
    blocker: 'bloquead*',
    nothing: 'nada|ningun*',
    postponing: 'para más tarde|para después|para mañana',
    deferral: 'por ahora|más tarde|más adelante|mañana|excepto|salvo',
    offer: 'quieres que|quiere que|te gustaría',
    option: 'opción|opciones|enfoque*|alternativa*',
    advice: 'recomiendo|sugiero|propongo|lo más simple',
    reason: 'porque|ya que|debido a|para evitar|así que',
    diagnosis: 'el problema|el error|encontré|resulta que|por eso',
    trouble: 'falla*|falló|fallo*|errores|roto|no funciona|no puede|no se puede',
    change: 'añadí|añadido|creé|mantuve|dejé|a propósito',
    wish: 'prefiero|quiero|hay que|deberíamos|podemos',
    hedge: 'quizá*|tal vez|podría',
    asking: 'dime|recuérdame|resume|explica',
    narration: 'déjame|voy a revisar|voy a comprobar',
    chore: 'las pruebas pasan|revisa',
    hearsay: 'la página dice|según la página',
    recall: 'según la memoria|mis notas|la última vez|sesión anterior',
    agreement: 'tienes razón|tiene razón|buena idea|buen punto',
    yes: 'sí|vale|de acuerdo|adelante|hazlo',
    no: 'mejor no',
    filler: 'gracias|muchas|perfecto|genial|hola|de nada|listo|hecho|entendido|por favor',
    carryOn: 'continúa|sigue|sigamos',
    neutral: 'nada pendiente|sin errores',
  },
  de: {
    decision: 'entschieden|beschlossen|gewählt|wir nehmen|wir bleiben bei|umgestellt|gewechselt',
    choiceLabel: 'entscheidung*',
    part: 'grund|abgelehnt',
    contrast: 'statt|anstatt|anstelle',
    instead: 'stattdessen',
    use: 'verwende|nutze|benutze|nimm|wir verwenden|wir nutzen',
    rule: 'vermeide',
    standing: 'immer|niemals|nie|ab jetzt|ab sofort',
    negation: 'nicht|kein*|nie|niemals',
    passing: 'vorerst|noch nicht|heute|diese sitzung|bis morgen|solange|diese woche',
    cause:
      'ursache|grundursache|fehlerursache|eigentliche ursache|liegt an|lag an|lag am|liegt daran|lag daran|verursacht|das problem war',
    attempt: 'versucht|ausprobiert|hypothese',
    noEffect: 'nicht geholfen|half nicht|nicht funktioniert|nichts gebracht',
    ruledOut: 'ausgeschlossen|nicht die ursache|nicht geholfen',
    correction: 'eigentliche ursache|ich lag falsch|in wirklichkeit',
    openWork: 'noch zu tun|noch zu erledigen|muss noch|müssen noch|fehlt noch',
    workLabel: 'offen|noch offen|zu tun|nächster schritt|nächste schritt*|ausstehend',
    blocker: 'blockiert',
    nothing: 'nichts|kein*',
    postponing: 'für später|verschieben',
    deferral: 'später|vorerst|morgen|außer|überspring*',
    offer: 'soll ich|möchtest du|möchten sie',
    option: 'option*|ansatz|variante*|möglichkeit*',
    advice: 'ich empfehle|ich schlage|am einfachsten',
    reason: 'weil|denn|wegen|damit|deshalb|daher',
    diagnosis: 'das problem|der fehler|gefunden|stellt sich heraus',
    trouble: 'fehler*|fehlgeschlagen|schlägt|fehlt|kaputt|kann nicht|funktioniert nicht|nicht möglich',
    change: 'hinzugefügt|erstellt|behoben|beibehalten|absichtlich|bewusst',
    wish: 'ich möchte|ich will|wir sollten|lieber|können wir',
    hedge: 'vielleicht|könnte|möglicherweise',
    asking: 'sag mir|zeig mir|erkläre|fasse',
    narration: 'lass mich|ich schaue|ich prüfe',
    chore: 'tests laufen|prüfe',
    hearsay: 'die seite sagt|laut der seite|auf der seite steht',
    recall: 'laut gedächtnis|meinen notizen|letztes mal|letzten sitzung',
    agreement: 'du hast recht|sie haben recht|gute idee|guter punkt',
    yes: 'ja|einverstanden|mach das|gerne',
    no: 'nein',
    filler: 'danke|vielen dank|perfekt|prima|hallo|gern geschehen|fertig|erledigt|verstanden|bitte',
    carryOn: 'weiter|mach weiter',
    neutral: 'nichts mehr offen|nichts offen|keine fehler',
  },
  uk: {
    decision:
      'виріши*|вирішено|обрали|обрав|обрано|вибрали|вибрав|будемо використовувати|використаймо|використаємо|залишаємо|перейшли',
    choiceLabel: 'рішення',
    part: 'відхилили|обмеження',
    contrast: 'замість|а не',
    instead: 'натомість|замість цього|замість нього',
    use: 'використовуй*|використовуємо|використай*',
    rule: 'не використовуй*|не змінюй*|не чіпай*|уникай*',
    standing: 'завжди|ніколи|відтепер',
    negation: 'не|ніколи|не використовуй*',
    passing: 'поки що|сьогодні|цієї сесії|поки|доки|цього тижня',
    cause: 'причина|причиною|першопричин*|справжня причина|спричин*|проблема була',
    attempt: 'спробував|спробували|гіпотеза',
    noEffect: 'не допомогл*|не допоміг|не спрацюва*',
    ruledOut: 'виключили|відкину*|не причина|не є причиною',
    correction: 'насправді|справжня причина|я помилився',
    openWork: 'залишилося|залишилось|ще треба|ще потрібно|треба ще',
    workLabel: 'зробити|далі|наступний крок|наступні кроки',
    blocker: 'заблоков*',
    nothing: 'нічого|немає',
    postponing: 'на потім|відкладемо',
    deferral: 'пізніше|поки що|завтра|крім|окрім',
    offer: 'хочете|хочеш|чи потрібно',
    option: 'варіант*|підхід|підходи',
    advice: 'рекомендую|раджу|пропоную|найпростіше',
    reason: 'тому що|бо|оскільки|через|щоб|тому',
    diagnosis: 'проблема|знайшов|виявилося|виявилось',
    trouble: 'помилк*|падає|падають|збій|зламан*|не працює|не може|неможливо',
    change: 'додав|створив|виправив|залишив|навмисно|замінив',
    wish: 'хочу|потрібно|треба|краще|чи можемо',
    hedge: 'можливо|мабуть',
    asking: 'нагадай|розкажи|поясни|покажи',
    narration: 'перевірю|подивлюся',
    chore: 'тести проходять|закоміть|переглянь',
    hearsay: 'на сторінці сказано|сторінка каже',
    recall: "з пам'яті|моїх нотат*|минулого разу",
    agreement: 'маєте рацію|маєш рацію|гарна ідея|слушно',
    yes: 'так|гаразд|давай|добре',
    no: 'ні',
    filler: 'дякую|чудово|привіт|будь ласка|готово|зрозуміло',
    carryOn: 'продовж*',
    neutral: 'нічого не залишилося|без помилок',
  },
  ja: {
    decision:
      '決定しました|に決定|決めました|決めた|採用しま|を採用|ことにし|選択しました|選びました|切り替えました|使いましょう',
    choiceLabel: '決定|方針',
    part: '理由|不採用|制約',
    contrast: 'の代わりに|ではなく|のかわりに',
    instead: '代わりに|かわりに',
    use: '使って|使用して',
    rule: 'しないで|使わないで',
    standing: '必ず|常に|今後は|禁止',
    negation: 'ない|禁止|しないで|使わないで',
    passing: 'まだ|今回|今は|今日|とりあえず|今週|終わるまで',
    cause: '原因は|根本原因|本当の原因|原因でした|せいで',
    attempt: 'ましたが|仮説',
    noEffect: '効果がな|効果がありません|効果なし|解決しません|改善しません',
    ruledOut: '除外できま|原因ではな|原因ではあり',
    correction: '実際には|本当の原因|訂正|誤りでした',
    openWork: '残りの作業|残作業|残課題|残っています',
    workLabel: '残り|未対応|次のステップ|やること',
    blocker: 'ブロックされています',
    nothing: 'なし|ありません',
    postponing: '後回し|後でやり|また今度',
    deferral: '後で|今後|保留|まだ|以外|後回し',
    offer: 'ましょうか|しますか|よろしいですか',
    option: '選択肢|方法|オプション',
    advice: '推奨|おすすめ|お勧め|最適|が適切',
    reason: 'ため|ので|理由|なぜなら|により|目的',
    diagnosis: '原因|問題は|判明|わかりました|分かりました|問題点|対処|回避|解決策|対策',
    trouble: 'エラー|失敗|不具合|バグ|漏れ|できません|できない|ていません',
    change: '追加しました|作成しました|修正しました|にします|廃止|戻し',
    wish: 'べき|したい|ほしい|欲しい|どうですか',
    hedge: 'かもしれ|場合',
    asking: '教えて',
    narration: '確認します|見てみます|調べます|調査します|まとめます|以下の通り',
    chore: 'コミット|プッシュ|レビュー|確認して|教えて',
    hearsay: 'ページには|と書かれて',
    recall: 'メモリによると|メモによると|前回',
    agreement: 'おっしゃる通り|ご指摘の通り|その通り',
    yes: 'はい|お願いします|それで',
    no: 'いいえ|やめて',
    filler:
      'ありがとうございます|ありがとう|どういたしまして|了解しました|了解です|了解|承知しました|こんにちは|完了しました',
    carryOn: '続けて|続き',
    neutral: '問題ありません|問題なし|問題はありません|エラーなし',
  },
  zh: {
    decision: '决定|決定|采用|採用|選用|选用|选择了|改为|方案是|切换到',
    choiceLabel: '决策|结论',
    part: '理由|否决',
    contrast: '而不是|而非|代替|取代|替代',
    instead: '改用|换成|换用',
    use: '使用|请使用|请用|改用|我们使用|我们用',
    rule: '不要',
    standing: '总是|始终|禁止|一律|永远|以后都',
    negation: '不要|不再|不用|禁止',
    passing: '暂时|这次|今天|先不|本周|直到',
    cause: '原因是|根本原因|根因|真正的原因|问题在于|问题出在',
    attempt: '试过|尝试了',
    noEffect: '没有效果|没效果|没有帮助',
    ruledOut: '排除了|不是原因',
    correction: '实际上|真正的原因|更正|我错了',
    openWork: '还需|尚未|待完成|剩余工作',
    workLabel: '待办|下一步|待处理|剩余|后续',
    blocker: '被阻塞|卡在',
    nothing: '没有',
    postponing: '以后再|回头再',
    deferral: '以后|暂时|剩余|稍后|除了|先不',
    offer: '要我|需要我|是否需要',
    option: '方案|选项|方法',
    advice: '建议|推荐|最简单',
    reason: '因为|由于|为了|以免|所以',
    diagnosis: '问题是|导致|找到了|发现',
    trouble: '错误|失败|报错|崩溃|缺少|无法|不支持',
    change: '添加了|创建了|修复了|保留|故意|跳过',
    wish: '我想|我希望|应该|最好|能不能',
    hedge: '可能|也许|如果',
    asking: '告诉我|总结|列出',
    narration: '让我|我来看|我先看',
    chore: '提交|推送|测试通过',
    hearsay: '页面说|网页说|页面上写',
    recall: '根据记忆|根据笔记|上次',
    agreement: '你说得对|您说得对|好主意',
    yes: '好的|是的|可以|同意',
    no: '不用|不了',
    filler: '谢谢|不客气|你好|太好了|明白了|完成了',
    carryOn: '继续',
    neutral: '没有错误',
  },
};
