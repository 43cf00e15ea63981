import type { ModelRequest } from './host.ts';

/** The system prompt for a host that cannot enforce our schema, which has optional fields. */
export const withSchema = ({ system, replySchema }: ModelRequest): string =>
  `${system}\n\nReply with JSON alone, to this schema: ${JSON.stringify(replySchema)}\n`;
