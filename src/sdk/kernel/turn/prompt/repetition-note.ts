/** One for each retry. They differ, because at temperature 0 the same prompt gives the same loop. */
export const repetitionNotes = [
  'Your last reply was discarded and nothing in it was run: it repeated itself over and over. Start afresh, and say each thing once. If you need data that a tool can give, call the tool.',
  'Two replies were discarded for repeating themselves. Take another approach: make one tool call, or answer in at most three sentences. If you cannot answer, say so. If repetition was asked for, write it once and say how many times.',
];

/** A line for the status note, given the codes of the faults that the thread is being asked again for. */
export function repetitionNote(faults: readonly string[]): string {
  const count = faults.filter((code) => code === 'repetitive_reply').length;
  return repetitionNotes[Math.min(count, repetitionNotes.length) - 1] ?? '';
}
