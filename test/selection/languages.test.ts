import { describe, expect, test } from 'vitest';
import { CUE_TABLE } from '../../lib/core/select/cue-table.ts';
import { edit, holding, logged, run, selected } from './support.ts';

const SAID = {
  en: [
    'We decided to use SQLite because it needs no server.',
    'Root cause: the TTL was zero.',
    'I tried a bigger pool, but it did not help.',
    'Still to do: the CSV export.',
    'Use npm',
    'use pnpm instead',
    'We switched from pnpm to yarn.',
  ],
  fr: [
    "Nous avons décidé d'utiliser SQLite parce qu'il ne demande aucun serveur.",
    'La cause : le TTL était à zéro.',
    "J'ai essayé un pool plus grand, mais ça n'a rien changé.",
    "Il reste à faire l'export CSV.",
    'Utilise npm',
    'Utilise pnpm à la place',
    'Nous sommes passés de pnpm à yarn.',
  ],
  es: [
    'Decidimos usar SQLite porque no necesita servidor.',
    'La causa raíz es que el TTL era cero.',
    'Probé un pool más grande, pero no funcionó.',
    'Pendiente: exportar CSV.',
    'Usa npm',
    'Usa pnpm en su lugar',
    'Cambiamos de pnpm a yarn.',
  ],
  de: [
    'Wir haben uns für SQLite entschieden, weil es keinen Server braucht.',
    'Ursache: die TTL war null.',
    'Ein größerer pool hat nicht geholfen.',
    'Noch offen: der CSV-Export.',
    'Verwende npm',
    'Verwende stattdessen pnpm',
    'Wir sind von pnpm auf yarn umgestellt.',
  ],
  uk: [
    'Ми вирішили використовувати SQLite, бо не потрібен сервер.',
    'Причина: TTL дорівнював нулю.',
    'Спробував більший pool, але це не допомогло.',
    'Залишилося зробити експорт CSV.',
    'Використовуй npm',
    'Натомість використовуй pnpm',
    'Ми перейшли з pnpm на yarn.',
  ],
  ja: [
    'サーバーが不要なため、SQLiteを使うことにしました。',
    '原因はTTLがゼロだったことです。',
    'poolを増やしましたが、効果がありませんでした。',
    '残りの作業はCSVエクスポートです。',
    'npmを使ってください',
    '代わりにpnpmを使ってください',
    'pnpmからyarnに切り替えました。',
  ],
  zh: [
    '我们决定使用SQLite，因为它不需要服务器。',
    '根本原因是TTL为零。',
    '试过加大pool，但没有效果。',
    '下一步：实现CSV导出。',
    '请使用npm',
    '改用pnpm',
    '我们从pnpm切换到yarn。',
  ],
};

test('every language in the table is tested', () => expect(Object.keys(SAID)).toEqual(Object.keys(CUE_TABLE)));

test('no phrase is shorter than the letters that it is looked up by', () => {
  const phrases = Object.values(CUE_TABLE).flatMap((cues) => Object.values(cues).join('|').split('|'));
  expect(phrases.filter((phrase) => /^(?:.{1,2}\*|[\u3040-\ud7ff])$/.test(phrase))).toEqual([]);
});

describe.each(Object.entries(SAID))('%s', (_, [decision, cause, wrongTurn, open, ...corrections]) => {
  test('each statement goes to its section', () => {
    const { decided, encountered, pending, drafts } = selected('cache.ts', [
      wrongTurn,
      edit('cache.ts'),
      `${cause} ${decision} ${open}`,
    ]);
    expect({ decided, encountered, pending }).toEqual({
      decided: [decision],
      encountered: [wrongTurn, cause],
      pending: [open],
    });
    expect(drafts.find(({ text }) => text === wrongTurn).kind).toBe('wrong-turn');
    expect(selected(decision, 'OK').decided).toEqual([decision]);
    expect(selected(open, 'OK').pending).toEqual([open]);
  });

  test('a plain correction replaces', () => {
    const log = logged(...corrections.map((words, day) => [words, 'OK', { day }]));
    expect(log.statuses('decided')).toEqual(['replaced', 'replaced', 'current']);
  });
});

test('a language that is not in the table gets its Done item and what structure shows', () => {
  const steps = [
    run('pytest', 'FAILED tests/test_kori.py::test_summa - assert 10 == 30\n1 failed', true),
    'Funktio laskee hinnat yhteen kertomatta niitä kappalemäärällä, joten summa jää liian pieneksi.',
    edit('kori.py'),
    run('pytest', '4 passed in 0.1s'),
    'Summa lasketaan nyt oikein.\n\nLisäänkö samalla testit myös alennuskoodeille?',
  ];
  const { done, encountered, pending, excerpts } = selected('Korjaa ostoskorin summa', steps);
  expect(done).toBe(
    'Korjaa ostoskorin summa → Summa lasketaan nyt oikein. Lisäänkö samalla testit myös alennuskoodeille? Changed kori.py (not committed). `pytest` passed (4).',
  );
  expect(encountered).toEqual([holding('assert 10 == 30', 'passed after the fix in kori.py')]);
  expect(excerpts).toEqual([holding('kappalemäärällä')]);
  expect(pending).toEqual([holding('alennuskoodeille?')]);
  expect(selected('2', 'Selvä.', '1. Välimuisti\n2. Indeksi\n\nKumpi?').decided).toEqual(['Chose: Indeksi.']);
});

test("one language's cue is not heard in another", () => {
  expect(selected('USA shipping is the default for the car parts', 'It is now.').drafts).toHaveLength(1);
  expect(selected('Revisa el carrito', 'Todo está bien y todo el código compila.').pending).toEqual([]);
});
