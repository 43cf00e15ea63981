// A network with nothing in it but loopback, where the system allows one. Elsewhere, the machine's own loopback.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';

const LOOPBACK_UP = 'PATH=$PATH:/usr/sbin:/sbin; ip link set lo up || ifconfig lo up';
/** Opens a port inside the namespace, hands it to the test, and holds the namespace until the test lets go. */
const DOORMAN = `
  const server = require('node:net').createServer().listen(0, '127.0.0.1', () => {
    process.send('open', server, () => server.close());
  });
  process.on('disconnect', () => process.exit());`;

const canIsolate = () => spawnSync('unshare', ['-n', 'sh', '-c', `(${LOOPBACK_UP}) && nsenter -V`]).status === 0;

export const programPath = (name) => spawnSync('sh', ['-c', 'command -v "$0"', name]).stdout.toString().trim();

/** Makes `server` listen. A command that is to reach it must be prefixed with `enter`. */
export async function listenInIsolation(server) {
  if (!canIsolate()) {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return { port: server.address().port, enter: [], close: () => server.close() };
  }
  const script = `(${LOOPBACK_UP}) && exec "$0" -e "$1"`;
  const stdio = ['ignore', 'ignore', 'ignore', 'ipc'];
  const doorman = spawn('unshare', ['-n', 'sh', '-c', script, process.execPath, DOORMAN], { stdio });
  const [, door] = await once(doorman, 'message');
  door.on('connection', (socket) => server.emit('connection', socket));
  return {
    port: door.address().port,
    enter: [programPath('nsenter'), '-t', String(doorman.pid), '-n'],
    close() {
      door.close();
      doorman.disconnect();
    },
  };
}
