/** One line of the report. `text` may name options in backticks, as a cause does. */
export interface Finding {
  outcome: 'ok' | 'note' | 'FAIL';
  text: string;
}

export const ok = (text: string): Finding => ({ outcome: 'ok', text });
/** Worth knowing, but no reason not to start. */
export const note = (text: string): Finding => ({ outcome: 'note', text });
export const failed = (text: string): Finding => ({ outcome: 'FAIL', text });
