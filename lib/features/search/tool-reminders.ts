export { remindOfActions } from './remind.ts';
