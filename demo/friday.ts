// The sample: a Friday afternoon in a bakery's ordering app, played through the hooks turn by turn.
import { randomBytes } from 'node:crypto';
import { addDays } from '../lib/core/text/time.ts';
import type { Scratch } from '../sandbox/scratch.ts';
import { setClock } from './bakery.ts';

const BRANCH = 'fix/double-reminders';

/** The day before leaves a little in long memory. */
function playThursday(scratch: Scratch, date: string): void {
  const session = scratch.session();
  session
    .at(`${date}T10:05Z`)
    .user('Customers should be able to move their pickup time')
    .edit('src/pickup.ts')
    .bash('npm test', 'Tests  57 passed (57)')
    .reply('A pickup can now be moved until two hours before, from the link in the confirmation mail.')
    .stop();
  scratch.commit('Let customers move a pickup', { 'src/pickup.ts': '' });
  session.at(`${date}T10:40Z`).turn('Never deploy before 10:00, the ovens run on this app', 'Understood.').stop();
  setClock(scratch, `${date}T10:45Z`);
  session.slash(
    'remember',
    '--section encountered The mail sandbox accepts any address, so bounces only show in production.',
  );
}

export function playFriday(scratch: Scratch, date: string): void {
  playThursday(scratch, addDays(date, -1));
  setClock(scratch, `${date}T17:00Z`);
  scratch.git('switch', '-qc', BRANCH);
  const session = scratch.session({ branch: BRANCH });
  const apiKey = `SG.${randomBytes(11).toString('hex')}.${randomBytes(22).toString('hex').slice(1)}`;

  session
    .at(`${date}T15:10Z`)
    .user(`Some customers got their pickup reminder twice. Can you find out why? The sandbox key is ${apiKey}`)
    .say('Let me look at the scheduler first, in case the job runs on both servers.')
    .bash('grep -c "reminders: started" logs/jobs.log', '1')
    .bash('grep timeout logs/mail.log', '07:00:04 order 1182: timeout after 2000 ms, retrying')
    .reply(
      'All 14 duplicates follow a timeout in the mail log. The job started once, so the scheduler is not involved.\n\n' +
        'Root cause: `sendMail()` gives up after 2 s and sends again, though the provider has ' +
        'already accepted the first message.\n\n' +
        'We could raise the timeout, or give each message an idempotency key.',
    )
    .stop();

  session
    .at(`${date}T15:40Z`)
    .user("Let's use an idempotency key instead of a longer timeout, because a slow day would bring the bug back.")
    .edit('src/mail.ts')
    .edit('test/mail.test.ts')
    .bash('npm test', 'AssertionError: expected 2 messages to be 1\n\nTests  1 failed | 57 passed (58)', 1)
    .say('I tried making the key inside the retry loop, but then each attempt got a new one.')
    .edit('src/mail.ts')
    .bash('npm test', 'Tests  58 passed (58)');
  const subject = 'Send each reminder once';
  const commit = scratch.commit(subject, { 'src/mail.ts': '', 'test/mail.test.ts': '' });
  session
    .bash(`git commit -am "${subject}"`, `[${BRANCH} ${commit.slice(0, 7)}] ${subject}`)
    .reply(
      "Each reminder now carries its order's id as the key, and the provider drops a repeat.\n\n" +
        'Next steps: refund the 14 double SMS fees, and give the SMS reminders a key too.',
    )
    .stop();

  session
    .at(`${date}T16:55Z`)
    .turn(
      'hold off on the refunds, finance does those. SMS on Monday',
      'Understood, no refunds from here.\n\nNext step: add the key in src/sms.ts.',
    )
    .stop();
}
