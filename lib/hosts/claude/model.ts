import type { ModelCall, ModelRequest } from '../host.ts';

export function modelCall(_request: ModelRequest): ModelCall {
  throw new Error('SEAM');
}
