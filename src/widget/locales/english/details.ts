/** Opened steps, and the cards other than an approval. */
export const details = {
  itemNumber: (position: number) => `Item ${position}`,
  doneBy: (title: string) => `Done by “${title}”`,
  rawData: 'Raw data',
  tool: 'Tool',
  input: 'Input',
  plannedInput: 'Planned input',
  inputToCome: 'Any other input is worked out as the plan runs.',
  instruction: 'Instruction',
  result: 'Result',
  yourAnswer: 'Your answer',
  orType: 'Or type your own answer below.',
  typeAnswer: 'Type your answer below.',
  youAnswered: 'You answered:',
  notAnswered: 'Not answered.',
  reviewHint: 'Untick any step that you do not want.',
  repeats: 'For each item',
  noSteps: 'This plan only works something out. It uses none of the site’s tools.',
  earlierCode: (version: number) => `Earlier code, version ${version}`,
  detailsOf: (title: string) => `Details of ${title}`,
  startPlan: 'Start',
  changeForm: { label: 'What should change?', submit: 'Send changes' },
  leaveOut: (titles: readonly string[]) => `Leave out: ${titles.join('; ')}.`,
  unknownOutcome:
    'This was started, but its outcome was not recorded. Check before you run it again, or it may happen twice.',
  imageNotes: {
    tiled: (name: string, parts: number) => `“${name}” is very long, so it was attached in ${parts} parts.`,
    shrunk: (name: string) =>
      `“${name}” had to be made much smaller, so small text may be lost. If that matters, attach just the part that you need.`,
  },
  resumeReasons: {
    old: 'This was left unfinished a while ago. Finished steps will not run again.',
    imported: 'This was imported unfinished. Finished steps will not run again.',
    orphaned: 'This was running in a tab that has closed, and this page may not be able to do all of it.',
  },
};
