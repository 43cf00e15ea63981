// Cue words, by language. Phrases are lower case and split by `|`. They match whole words, or the start of a word
// if they end in `*`; in Japanese and Chinese they match anywhere. A phrase inside a longer one is not heard, so
// "not the cause" is no cause. To add a language, add an entry.

export type Cue =
  /** A choice was made. */
  | 'decision'
  /** Marks a choice only as a label or a heading. */
  | 'choiceLabel'
  /** One thing over another. The rejected one follows the cue, or precedes it in Japanese. */
  | 'contrast'
  /** One thing over another that is not named. */
  | 'instead'
  /** Opens a person's rule. */
  | 'rule'
  /** Opens a person's rule that names a means. */
  | 'use'
  /** A person's rule, wherever it stands. */
  | 'demand'
  /** Names what a decision turned down. */
  | 'rejection'
  /** A person puts something off. */
  | 'postponing'
  /** Something went into an issue tracker. */
  | 'filing'
  /** Opens a question that is put as an order. */
  | 'asking'
  /** The agent reports what it made. */
  | 'change'
  /** Limits a task. */
  | 'constraint'
  /** A person says how it should be. */
  | 'wish'
  /** A person suggests something, often as a question. */
  | 'proposal'
  /** The agent favours one way. */
  | 'advice'
  /** Something is kept, dropped or left alone. */
  | 'stance'
  | 'option'
  | 'reason'
  | 'cause'
  /** Weaker than a cause: the agent explains a problem. */
  | 'diagnosis'
  | 'trouble'
  /** Something cannot be done, or does not happen. */
  | 'obstacle'
  | 'remedy'
  | 'ruledOut'
  /** An earlier statement was wrong. */
  | 'correction'
  | 'hedge'
  | 'openWork'
  /** Marks open work only as a label or a heading. */
  | 'workLabel'
  /** Weaker than open work: something is put off. */
  | 'deferral'
  | 'blocker'
  | 'offer'
  /** The agent says what it is about to do. */
  | 'narration'
  /** The routine of the work, which settles nothing. */
  | 'chore'
  /** The agent passes on what a page or a program said. */
  | 'hearsay'
  /** The agent speaks from its memory. */
  | 'recall'
  /** The agent grants the person's point. */
  | 'agreement'
  | 'yes'
  | 'no'
  /** Pleasantries and exclamations. */
  | 'filler'
  /** The person carries on with the task in hand. */
  | 'carryOn'
  /** Means nothing, and is listed to silence a cue inside it. */
  | 'neutral';

export const CUE_TABLE: Record<string, Record<Cue, string>> = {
  en: {
    decision:
      "decided|decision is|decision was|chose|opted|going with|go with|went with|settled on|we'll use|we will use|let's use|let's keep|we'll keep|let's switch|switched from|switched to|we switched|we moved from|we migrated|we now use|stick with|sticking with|we rejected|i rejected|we agreed",
    choiceLabel: 'decision|decisions',
    workLabel:
      'to do|pending|remaining|follow-up*|outstanding|open|next|later|left|future work|next up|open items|open issues|remaining issues|remaining items|pending work|pending items',
    contrast: 'instead of|rather than|in favor of|in favour of',
    instead: 'instead|no longer use|anymore',
    rule: "always|never|don't|do not|prefer|remember that|remember to|avoid|no need|keep|stop using|we don't use|we never|we always",
    use: 'use|using|used|switch to|we use|please use|only use',
    demand: 'must|from now on|going forward',
    rejection: 'rejected|we rejected|i rejected|considered|alternative considered',
    postponing:
      'for later|until later|maybe later|do that later|do it later|do this later|for a future|for the future|for tomorrow|until tomorrow|another time|postpone|defer|remind me to',
    filing: 'created|filed|opened|tracked in',
    asking: 'tell me|show me|remind me|list|summari*|recap|explain|describe|what|which|why|how|find|check',
    change:
      'added|created|implemented|replaced|fixed|moved|renamed|changed|refactored|rewrote|built|introduced|removed',
    constraint: "without|only|should not|shouldn't|has to|have to|constraint*",
    wish: "let's|lets|i'd prefer|i prefer|i'd rather|i'd like|i would like|i want|i don't want|we want|we don't want|we don't need|should|ideally|needs to|need to|we can just|i think we",
    proposal:
      "can we|could we|should we|shall we|wouldn't it|why not|how about|what about|what if|do we need|maybe|do you think",
    advice:
      "recommend*|i'd suggest|i suggest|i lean|i'd lean|leaning|i'd go|cleanest|simplest|cleaner|simpler|safer|safest|best approach|better approach|the right approach|makes more sense",
    stance:
      "i'll use|i used|i kept|i left|kept|keeping|skipped|skip|dropped|reverted|revert|rolled back|switch*|replac*|deliberately|intentionally|on purpose|as is|out of scope|cancel*|not needed|stays|no longer|now uses|now only|keep|remove|removed|approach|trade-off|by design",
    option: 'option|options|approach|approaches|alternative*|choice*|either',
    reason:
      'because|since|so that|so|to avoid|to prevent|due to|otherwise|why|reason|which means|this means|this way|this ensures',
    cause:
      'root cause|root causes|the cause|cause is|cause was|real cause|actual cause|caused by|culprit|fails because|failed because|failing because|fail because|happens because|happened because|gotcha|lesson learned|the problem was|the issue was|the bug was|turns out|turned out',
    diagnosis:
      "found it|found the|the issue|the problem|the bug|the reason|real issue|real problem|actual issue|main issue|there's a bug|that's why|which is why|that explains|this explains|comes from|causes|caused|causing|what happened|what's happening|problem found|discovered",
    trouble:
      'fail*|error*|bug|bugs|broke*|break*|crash*|panic*|wrong|missing|mismatch*|stale|invalid|corrupt*|circular|conflict*|leak*|race|deadlock*|hang*|flaky|lost|ignored|silently|incorrect*|vulnerab*|regression|problem*|limitation*|timeout*|times out',
    obstacle:
      "can't|cannot|couldn't|unable|doesn't|does not|don't have|isn't|aren't|wasn't|won't|not being|never|not supported|only works|expects|blocked",
    remedy: 'the fix|fix is|fix was|solution|workaround|to fix this|fixed by|resolved by',
    ruledOut:
      "ruled out|ruled it out|ruled that out|ruling out|rules out|rules that out|rules it out|can rule out|not the cause|not the root cause|isn't the cause|wasn't the cause|not the problem|isn't the problem|wasn't the problem|not the issue|isn't the issue|wasn't the issue|not the culprit|isn't the culprit|not caused by|didn't help|did not help|didn't work|did not work|didn't fix|did not fix|had no effect|made no difference|changed nothing|red herring|dead end|not to blame|wrong turn*|disproved|hypothesis rejected|rejected hypothesis|rejected because|but it still fail*",
    correction:
      'i was wrong|real cause|actual cause|real root cause|actual root cause|after all|correction|was wrong|misdiagnos*|my mistake',
    hedge: 'might|maybe|perhaps|could|possibly|whether|if',
    openWork:
      "todo|still need*|still to do|still to be done|still have to|still open|still pending|still missing|not yet|left to do|left open|remaining work|remaining task*|remains to|remains open|what's left|next step*|open question*|unresolved|not implemented|not done|not addressed|undecided|not decided|haven't decided|known issue*",
    deferral:
      "for now|later|deferred to|deferred until|postponed|is pending|are pending|follow-up|remains|haven't|didn't get to|tomorrow|future|separate pr|another pr|separately|next time|still fail*|you'll need to|not pushed|uncommitted|untested",
    blocker:
      "blocked on|blocked by|blocked until|is blocked|i'm blocked|we're blocked|blocker|blockers|waiting for|waiting on",
    offer:
      'want me to|ready to|want to|would you like|shall i|should i|should we|do you want|would you prefer|do you prefer',
    narration:
      "let me|i'll check|i'll look|i'll start|i'll run|i'll read|i'll investigate|now i'll|now i need|now i have|now i understand|now let's|let's see|let's check|here's what|here's a summary|here's the|here is what|here are the",
    chore:
      "commit|commits|push|pushed|merge|rebase|lint|linter|linting|unused|typo|compilation|formatting|tests pass|checks pass|review|look at|take a look|have a look|let's fix|let's start|let's move on|let's test|let's run|let's try|let's discuss|let's see|let's check|let's investigate|don't know|don't think|don't see|don't understand|don't worry|never mind",
    hearsay:
      'page says|page said|page recommends|page suggests|page tells|page states|page contains|page included|page includes|site says|article says|readme says|output says|output said|output contains|output included|result says|according to the page|according to the site|it says|which says|that says|sources',
    recall:
      'from memory|my memory|the memory|to memory|memory says|project memory|long memory|my notes|the notes|last session|previous session|earlier session*|last time|previously|earlier we|as noted|i recall|i remember',
    agreement:
      "you're right|you're absolutely right|good point|great point|excellent point|good catch|great catch|excellent catch|good call|good idea|great idea|agreed|makes sense|fair point",
    yes: 'yes|yeah|yep|yup|sure|ok|okay|go ahead|go for it|do it|do that|sounds good|please do|lgtm|agreed|agree',
    no: "no|nope|nah|not now|skip it|leave it|let's not",
    filler:
      "also|and|but|actually|thanks|thank you|thx|cheers|please|great|perfect|excellent|nice|cool|awesome|done|all done|good|got it|understood|noted|will do|hi|hello|bye|ah|oh|hmm|i see|now|exactly|absolutely|that|you're welcome|good question|good questions|great observation|great question|no problem|anytime|a lot|so much|that's all",
    carryOn: "continue|go on|carry on|keep going|proceed|resume|where were we|pick up|let's keep going|let's continue",
    neutral:
      'nothing left to do|nothing remaining|no remaining|no blocker*|no follow-up|no next step*|no open question*|no errors|no error|no failures|no problems|no known issue*|without errors|error handling|error message*|no longer fail*|todo list|todo app|the todo|a todo|as expected',
  },
  fr: {
    decision: 'décidé|décidons|choisi*|opté|on garde|nous utiliserons|on part sur|retenu*|utilisons|passés de|passé de',
    choiceLabel: 'décision*',
    workLabel: 'à faire|restant*|suite',
    contrast: 'au lieu de|au lieu du|au lieu d|plutôt que|plutôt qu|à la place de|à la place du',
    instead: 'à la place|plutôt',
    rule: "toujours|jamais|ne jamais|n'utilise*|ne modifie*|ne touche*|évite*|garde|gardez",
    use: 'utilise|utilisez|utiliser|on utilise|nous utilisons',
    demand: 'désormais|il faut toujours',
    rejection: 'rejeté*',
    postponing: 'pour plus tard|on verra plus tard',
    filing: 'créé',
    asking: 'dis-moi|rappelle-moi|résume|explique',
    change: 'ajouté|créé|corrigé|modifié',
    constraint: 'doit|doivent|sans|uniquement|ne pas',
    wish: 'je préfère|je veux|je voudrais|il faut|on devrait',
    proposal: 'peut-on|pourrait-on|et si|pourquoi pas',
    advice: 'je recommande|je suggère|je propose|le plus simple',
    stance: "j'ai gardé|j'ai laissé|volontairement|remplacé|abandonné",
    option: 'option*|approche*|choix',
    reason: 'parce que|parce qu|car|puisque|afin de|à cause de|donc|pour éviter',
    cause:
      'la cause|cause racine|cause principale|vraie cause|causé par|causée par|échoue parce|échouait parce|le problème vient|le problème venait|le bug vient|le bug venait',
    diagnosis: "le problème|le bug|j'ai trouvé|provient de|provenait de|il s'avère|c'est pourquoi",
    trouble: 'échou*|échec*|erreur*|plante*|manqu*|cassé*',
    obstacle: 'impossible|ne peut pas|ne fonctionne pas',
    remedy: 'la solution|le correctif|contournement',
    ruledOut:
      "écarté*|exclu|exclue|pas la cause|n'a pas marché|n'a pas fonctionné|n'a rien changé|sans effet|fausse piste",
    correction: 'vraie cause|je me suis trompé*|en réalité',
    hedge: 'peut-être|pourrait',
    openWork: 'il reste|reste à|à faire|pas encore|prochaine étape|prochaines étapes|il faut encore|en suspens',
    deferral: "plus tard|pour le moment|pour l'instant|demain",
    blocker: 'bloqué*|en attente de',
    offer: 'voulez-vous|veux-tu|souhaitez-vous|dois-je',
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
    workLabel: 'falta|siguiente',
    contrast: 'en lugar de|en lugar del|en vez de|en vez del',
    instead: 'en su lugar|mejor usa',
    rule: 'siempre|nunca|no uses|no toques|no cambies|evita|mantén',
    use: 'usa|usar|utiliza|usamos|mejor usa',
    demand: 'a partir de ahora',
    rejection: 'rechazad*|rechazamos',
    postponing: 'para más tarde|para después|para mañana',
    filing: 'creado|creé',
    asking: 'dime|recuérdame|resume|explica',
    change: 'añadí|añadido|creé|corregí|cambié',
    constraint: 'debe|deben|sin|solo',
    wish: 'prefiero|quiero|hay que|deberíamos',
    proposal: 'podemos|podríamos|y si|qué tal',
    advice: 'recomiendo|sugiero|propongo|lo más simple',
    stance: 'mantuve|dejé|a propósito|reemplac*',
    option: 'opción|opciones|enfoque*|alternativa*',
    reason: 'porque|ya que|debido a|para evitar|así que',
    cause:
      'la causa|causa raíz|causa real|se debe a|se debía a|causado por|causada por|falla porque|fallaba porque|el problema era',
    diagnosis: 'el problema|el error|encontré|resulta que|por eso',
    trouble: 'falla*|falló|fallo*|errores|roto',
    obstacle: 'no funciona|no puede|no se puede',
    remedy: 'la solución|el arreglo',
    ruledOut: 'descart*|no es la causa|no era la causa|no funcionó|no ayudó|sin efecto',
    correction: 'en realidad|causa real|me equivoqué',
    hedge: 'quizá*|tal vez|podría',
    openWork:
      'pendiente*|falta por|todavía falta|aún falta|queda por|por hacer|todavía no|aún no|siguiente paso|próximo paso|próximos pasos',
    deferral: 'por ahora|más tarde|más adelante|mañana|falta|faltan',
    blocker: 'bloquead*|a la espera de',
    offer: 'quieres que|quiere que|te gustaría',
    narration: 'déjame|voy a revisar|voy a comprobar',
    chore: 'las pruebas pasan|revisa',
    hearsay: 'la página dice|según la página',
    recall: 'según la memoria|mis notas|la última vez|sesión anterior',
    agreement: 'tienes razón|tiene razón|buena idea|buen punto',
    yes: 'sí|vale|de acuerdo|adelante|hazlo',
    no: 'mejor no',
    filler: 'gracias|muchas|perfecto|genial|hola|de nada|listo|hecho|entendido|por favor',
    carryOn: 'continúa|sigue|sigamos',
    neutral: 'nada pendiente|sin errores|todo el|todo lo|todo listo|todo funciona|todo bien|todo está',
  },
  de: {
    decision: 'entschieden|beschlossen|gewählt|wir nehmen|wir bleiben bei|umgestellt|gewechselt|lass uns',
    choiceLabel: 'entscheidung*',
    workLabel: 'zu tun|verbleibend*',
    contrast: 'statt|anstatt|anstelle',
    instead: 'stattdessen',
    rule: 'immer|niemals|nie|vermeide|behalte',
    use: 'verwende|nutze|benutze|nimm|wir verwenden|wir nutzen',
    demand: 'ab jetzt|ab sofort',
    rejection: 'abgelehnt',
    postponing: 'für später|verschieben',
    filing: 'angelegt',
    asking: 'sag mir|zeig mir|erkläre|fasse',
    change: 'hinzugefügt|erstellt|behoben|geändert',
    constraint: 'muss|müssen|ohne|nur|darf nicht',
    wish: 'ich möchte|ich will|wir sollten|lieber',
    proposal: 'können wir|könnten wir|wie wäre es',
    advice: 'ich empfehle|ich schlage|am einfachsten',
    stance: 'beibehalten|absichtlich|bewusst|ersetzt',
    option: 'option*|ansatz|variante*|möglichkeit*',
    reason: 'weil|denn|wegen|damit|deshalb|daher',
    cause:
      'ursache|grundursache|fehlerursache|eigentliche ursache|liegt an|lag an|lag am|liegt daran|lag daran|verursacht|das problem war',
    diagnosis: 'das problem|der fehler|gefunden|stellt sich heraus',
    trouble: 'fehler*|fehlgeschlagen|schlägt|fehlt|kaputt|stürzt',
    obstacle: 'kann nicht|funktioniert nicht|nicht möglich',
    remedy: 'die lösung|behoben durch',
    ruledOut: 'ausgeschlossen|nicht die ursache|nicht geholfen|half nicht|nicht funktioniert|verworfen|nichts gebracht',
    correction: 'eigentliche ursache|ich lag falsch|in wirklichkeit',
    hedge: 'vielleicht|könnte|möglicherweise',
    openWork:
      'noch offen|offen|noch zu tun|noch zu erledigen|noch nicht|muss noch|müssen noch|fehlt noch|nächster schritt|nächste schritt*|ausstehend',
    deferral: 'später|vorerst|morgen',
    blocker: 'blockiert|warten auf',
    offer: 'soll ich|möchtest du|möchten sie',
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
    workLabel: 'зробити|далі',
    contrast: 'замість|а не',
    instead: 'натомість|замість цього|замість нього',
    rule: 'завжди|ніколи|не використовуй*|не змінюй*|не чіпай*|уникай*',
    use: 'використовуй*|використовуємо|використай*',
    demand: 'відтепер',
    rejection: 'відхилили',
    postponing: 'на потім|відкладемо',
    filing: 'створив|створено',
    asking: 'нагадай|розкажи|поясни|покажи',
    change: 'додав|створив|виправив|змінив',
    constraint: 'має|повин*|без|лише|тільки',
    wish: 'хочу|потрібно|треба|краще|давай*',
    proposal: 'чи можемо|може|а якщо',
    advice: 'рекомендую|раджу|пропоную|найпростіше',
    stance: 'залишив|навмисно|замінив',
    option: 'варіант*|підхід|підходи',
    reason: 'тому що|бо|оскільки|через|щоб|тому',
    cause: 'причина|причиною|першопричин*|справжня причина|спричин*|проблема була',
    diagnosis: 'проблема|знайшов|виявилося|виявилось',
    trouble: 'помилк*|падає|падають|збій|зламан*|бракує',
    obstacle: 'не працює|не може|неможливо',
    remedy: 'виправлення|обхід',
    ruledOut: 'виключ*|відкину*|відхилено|не допомогл*|не допоміг|не спрацюва*|не причина|не є причиною',
    correction: 'насправді|справжня причина|я помилився',
    hedge: 'можливо|мабуть',
    openWork: 'залишилося|залишилось|залишається|ще не|ще треба|ще потрібно|треба ще|наступний крок|наступні кроки',
    deferral: 'пізніше|поки що|завтра',
    blocker: 'заблоков*|чекаємо на',
    offer: 'хочете|хочеш|чи потрібно',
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
    workLabel: '残り|課題|今後',
    contrast: 'の代わりに|ではなく|のかわりに',
    instead: '代わりに|かわりに',
    rule: '必ず|しないで|使わないで|禁止|常に',
    use: '使って|使用して|使います|使う',
    demand: '今後は|必須',
    rejection: '不採用',
    postponing: '後回し|後でやり|また今度',
    filing: '起票',
    asking: '教えて',
    change: '追加しました|作成しました|修正しました|変更しました|実装しました',
    constraint: 'のみ|せずに|なければ',
    wish: 'べき|したい|ほしい|欲しい|ましょう|不要|にして',
    proposal: 'どうですか|できますか|ませんか',
    advice: '推奨|おすすめ|お勧め|最適|が適切',
    stance: 'にします|廃止|戻し|スキップ|意図的|見送|そのまま|方式',
    option: '案|選択肢|方法|オプション',
    reason: 'ため|ので|理由|なぜなら|により|目的',
    cause: '原因|本当の原因|起因|せいで',
    diagnosis: '問題は|判明|わかりました|分かりました|問題点',
    trouble: 'エラー|失敗|不具合|バグ|漏れ|脆弱性|問題|悪化',
    obstacle: 'できません|できない|ていません|しません|されません|ていない',
    remedy: '修正内容|対処|回避|解決策|対策',
    ruledOut:
      '除外しました|除外できま|原因ではな|原因ではあり|効果がな|効果がありません|効果なし|解決しません|改善しません|無関係|却下',
    correction: '実際には|本当の原因|訂正|誤りでした',
    hedge: 'かもしれ|場合',
    openWork: '未対応|未実装|未完了|残りの作業|残作業|残っています|次のステップ|残課題|やること|手動対応',
    deferral: '後で|今後|保留|まだ|別途|残り|後に|明日',
    blocker: 'ブロックされています|待ちです',
    offer: 'ましょうか|しますか|よろしいですか',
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
    neutral: '問題ありません|問題なし|問題はありません|原因を|エラーなし',
  },
  zh: {
    decision: '决定|決定|采用|採用|選用|选用|选择了|改为|方案是|切换到',
    choiceLabel: '决策|结论',
    workLabel: '剩余|后续',
    contrast: '而不是|而非|代替|取代|替代',
    instead: '改用|换成|换用',
    rule: '不要|总是|始终|禁止|一律|永远',
    use: '使用|请使用|请用|用|改用|我们使用|我们用',
    demand: '必须|以后都',
    rejection: '否决',
    postponing: '以后再|回头再',
    filing: '已创建',
    asking: '告诉我|总结|列出',
    change: '添加了|创建了|修复了|修改了|实现了',
    constraint: '只能|不能',
    wish: '我想|我希望|应该|最好',
    proposal: '能不能|要不要|是不是|怎么样',
    advice: '建议|推荐|最简单',
    stance: '保留|故意|跳过|回滚|放弃',
    option: '方案|选项|方法',
    reason: '因为|由于|为了|以免|所以',
    cause: '原因|根因|真正的原因|问题在于|问题出在',
    diagnosis: '问题是|导致|找到了|发现',
    trouble: '错误|失败|报错|崩溃|缺少',
    obstacle: '无法|不支持',
    remedy: '解决方法|解决方案|修复方法',
    ruledOut: '排除|不是原因|没有效果|没效果|没有帮助|无关',
    correction: '实际上|真正的原因|更正|我错了',
    hedge: '可能|也许|如果',
    openWork: '待办|还需|尚未|还没|下一步|待处理|未完成|待完成|还要|剩余工作',
    deferral: '以后|暂时|剩余|稍后|明天',
    blocker: '被阻塞|卡在',
    offer: '要我|需要我|是否需要',
    narration: '让我|我来看|我先看',
    chore: '提交|推送|测试通过',
    hearsay: '页面说|网页说|页面上写',
    recall: '根据记忆|根据笔记|上次',
    agreement: '你说得对|您说得对|好主意',
    yes: '好的|是的|可以|同意',
    no: '不用|不了',
    filler: '谢谢|不客气|你好|太好了|明白了|完成了',
    carryOn: '继续',
    neutral: '没有错误|用户|用例|用于',
  },
};
