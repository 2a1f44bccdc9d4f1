import type { Topic } from '../translation.js';

export const feedback: Topic<'feedback'> = ({ count }) => ({
  comment: {
    label: 'Was war falsch? (optional)',
    submit: 'Kommentar senden',
    skip: 'Nein, danke',
    sent: 'Vielen Dank. Ihr Kommentar wurde gesendet.',
  },
  report: {
    label: 'Was ist schiefgelaufen? (optional)',
    labelAgain: 'Sie haben diesen Chat bereits gemeldet. Möchten Sie etwas ergänzen?',
    submit: 'Meldung senden',
    sent: 'Vielen Dank. Ihre Meldung wurde gesendet.',
  },
  readers:
    'Das Team dieser Website kann Ihren Text und den gesamten Chat lesen. Der Assistent sieht Ihren Kommentar nicht.',
  sending: 'Wird gesendet…',
  passedOn: 'Vielen Dank. Dies wurde an die Website weitergegeben.',
  held: 'Noch nicht gesendet, weil die Website nicht erreichbar ist. Es wird gesendet, sobald sie wieder erreichbar ist. Lassen Sie diese Seite geöffnet.',
  tooLong: (most) => `Der Text ist zu lang. Kürzen Sie ihn auf ${count(most)} Zeichen.`,
  notSent: {
    session_full:
      'Nicht gesendet, weil der Chat voll ist. Beginnen Sie einen neuen Chat und melden Sie es dort.',
    user_storage_full:
      'Nicht gesendet, weil Ihr Speicher voll ist. Löschen Sie im Verlauf einen Chat und versuchen Sie es erneut.',
    other: 'Nicht gesendet. Versuchen Sie es gleich noch einmal.',
  },
});
