/** Opened steps, and the cards other than an approval. */
export const details = {
  itemNumber: (position: number) => `Item ${position}`,
  doneBy: (title: string) => `Done by “${title}”`,
  rawData: 'Raw data',
  tool: 'Tool',
  input: 'Input',
  plannedInput: 'Planned input',
  instruction: 'Instruction',
  result: 'Result',
  orType: 'Or type your own answer below.',
  typeAnswer: 'Type your answer below.',
  youAnswered: 'You answered:',
  notAnswered: 'Not answered.',
  reviewHint: 'Untick any step that you do not want.',
  removalHint: 'Steps that need an unticked step will not run either.',
  detailsOf: (title: string) => `Details of ${title}`,
  startPlan: 'Start',
  changeForm: { label: 'What should change?', submit: 'Send changes' },
  leaveOut: (titles: readonly string[]) => `Leave out: ${titles.join('; ')}.`,
  unknownOutcome:
    'This was started, but its outcome was not recorded. Check before you run it again, or it may happen twice.',
  resumeReasons: {
    old: 'This was left unfinished a while ago. Finished steps will not run again.',
    imported: 'This was imported unfinished. Finished steps will not run again.',
    orphaned: 'This was running in a tab that has closed, and this page may not be able to do all of it.',
  },
};
