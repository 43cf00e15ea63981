// What hooks need of the hosts. Setting them up and calling their models is left to commands.
export * from './files.ts';
export * from './host.ts';
export * from './known.ts';
export * from './routing.ts';
export * from './slash-commands.ts';
export * from './transcript.ts';
