// The sample: a Friday afternoon in a bakery's ordering app, played through the hooks turn by turn.
import { randomBytes } from 'node:crypto';
import type { Scratch } from '../sandbox/scratch.ts';

const BRANCH = 'fix/double-reminders';

export function playFriday(scratch: Scratch, date: string): void {
  scratch.git('switch', '-qc', BRANCH);
  const session = scratch.session({ branch: BRANCH });
  const apiKey = `SG.${randomBytes(11).toString('hex')}.${randomBytes(22).toString('hex').slice(1)}`;

  session
    .at(`${date}T15:10Z`)
    .user(`Some customers got their pickup reminder twice. Can you find out why? The sandbox key is ${apiKey}`)
    .say('Let me look at the scheduler first, in case the job runs on both servers.')
    .bash('grep -c "reminders: started" logs/jobs.log', '1')
    .say('The job started only once this morning, so the scheduler is ruled out.')
    .bash('grep timeout logs/mail.log', '07:00:04 order 1182: timeout after 2000 ms, retrying')
    .reply(
      'All 14 duplicates follow a timeout in the mail log.\n\n' +
        'The cause is the retry in `sendMail()`: it gives up after 2 s and sends again, though the provider has ' +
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
    .say('I made the key inside the retry loop, so each attempt got a new one. Moving it out.')
    .edit('src/mail.ts')
    .bash('npm test', 'Tests  58 passed (58)');
  const subject = 'Send each reminder once';
  const commit = scratch.commit(subject, { 'src/mail.ts': '', 'test/mail.test.ts': '' });
  session
    .bash(`git commit -am "${subject}"`, `[${BRANCH} ${commit.slice(0, 7)}] ${subject}`)
    .reply(
      "Each reminder now carries its order's id as the key, and the provider drops a repeat.\n\n" +
        'SMS reminders go through the same kind of retry and still need a key.',
    )
    .stop();

  session.at(`${date}T16:55Z`).turn('Great, thanks!', 'Have a good weekend.').stop();
}
