import type { Topic } from '../translation.js';

export const details: Topic<'details'> = ({ count, megabytes }) => ({
  summary: {
    done: 'Bisher erledigt',
    partlyDone: 'Möglicherweise teilweise erledigt',
    notDone: 'Nicht erledigt',
    found: (title, gist) => `${title}: ${gist}`,
    failedCheck: 'Diese Antwort hat die Prüfung nicht bestanden. Verwenden Sie sie mit Vorsicht.',
  },

  itemNumber: (position) => `Eintrag ${count(position)}`,
  doneBy: (title) => `Erledigt von „${title}“`,
  rawData: 'Rohdaten',
  tool: 'Tool',
  input: 'Eingabe',
  plannedInput: 'Geplante Eingabe',
  inputToCome: 'Weitere Eingaben ergeben sich beim Ausführen des Plans.',
  instruction: 'Anweisung',
  result: 'Ergebnis',
  yourAnswer: 'Ihre Antwort',
  orType: 'Oder geben Sie unten eine eigene Antwort ein.',
  typeAnswer: 'Geben Sie unten Ihre Antwort ein.',
  youAnswered: 'Sie antworteten:',
  notAnswered: 'Nicht beantwortet.',
  reviewHint: 'Wählen Sie Schritte ab, die Sie nicht möchten.',
  repeats: 'Für jeden Eintrag',
  noSteps: 'Dieser Plan berechnet nur etwas. Er verwendet keine Tools der Website.',
  earlierCode: (version) => `Früherer Code, Version ${count(version)}`,
  detailsOf: (title) => `Details zu „${title}“`,
  startPlan: 'Starten',
  changeForm: { label: 'Was soll geändert werden?', submit: 'Änderungen senden' },
  leaveOut: (titles) => `Weglassen: ${titles.join('; ')}.`,
  unknownOutcome:
    'Dies wurde gestartet, aber das Ergebnis wurde nicht erfasst. Prüfen Sie es, bevor Sie es erneut ausführen, sonst geschieht es womöglich doppelt.',
  imageNotes: {
    tiled: (name, parts) => `„${name}“ ist sehr lang und wurde daher in ${count(parts)} Teilen angehängt.`,
    shrunk: (name) =>
      `„${name}“ musste stark verkleinert werden, kleine Schrift ist daher eventuell unlesbar. Hängen Sie bei Bedarf nur den nötigen Ausschnitt an.`,
  },
  resumeReasons: {
    old: 'Dies blieb vor einiger Zeit unvollendet. Erledigte Schritte werden nicht erneut ausgeführt.',
    imported: 'Dies wurde unvollendet importiert. Erledigte Schritte werden nicht erneut ausgeführt.',
    orphaned:
      'Dies lief an anderer Stelle und wurde unterbrochen. Diese Seite kann möglicherweise nicht alles davon ausführen.',
  },

  news: {
    completed: 'Eine frühere Anfrage wurde beantwortet',
    unfinished: 'Eine frühere Anfrage wurde nicht abgeschlossen',
    asks: 'Eine frühere Anfrage wartet auf Ihre Antwort',
  },
  show: 'Anzeigen',
  dismiss: 'Ausblenden',
  andMore: (more) => `Und ${count(more)} weitere.`,
  earlierWrites: 'Bereits für eine frühere Fassung dieser Anfrage ausgeführt:',
  earlierWritesDetail:
    'Nichts wurde rückgängig gemacht. Sie werden gefragt, bevor etwas ein zweites Mal geschieht.',
  uncertainWrite: (title) => `${title} (möglicherweise ausgeführt)`,
  noHistory: 'Ihre Chats erscheinen hier.',
  historyUnreachable: 'Ihre Chats werden angezeigt, sobald die Website wieder erreichbar ist.',
  showOlder: 'Ältere anzeigen',
  renameChat: (title) => `„${title}“ umbenennen`,
  deleteChat: (title) => `„${title}“ löschen`,
  chatDeleted: 'Chat gelöscht.',
  chatActivity: {
    visitor: 'Wartet auf Ihre Antwort',
    approver: 'Wartet auf Genehmigung',
    working: 'Nicht abgeschlossen',
    cancelling: 'Anfrage wird zurückgezogen',
  },
  unclaimedChats: 'Ohne Benutzernamen in diesem Browser gespeichert',
  unclaimedChat: 'Früherer Chat',
  historyForms: {
    claim: {
      label: 'Dieser Chat gehört vielleicht jemand anderem. Übernehmen Sie ihn nur, wenn es Ihrer ist.',
      submit: 'Es ist meiner',
    },
    withdraw: {
      label:
        'Hier wartet eine Anfrage auf Genehmigung. Anfrage zurückziehen und diesen Chat löschen? Er lässt sich nicht wiederherstellen.',
      submit: 'Zurückziehen und löschen',
    },
    stop: {
      label:
        'Hier ist eine Anfrage noch nicht abgeschlossen. Anfrage stoppen und diesen Chat löschen? Er lässt sich nicht wiederherstellen.',
      submit: 'Stoppen und löschen',
    },
    rename: { label: 'Name des Chats', submit: 'Speichern' },
    delete: { label: 'Diesen Chat löschen? Er lässt sich nicht wiederherstellen.', submit: 'Löschen' },
    open: {
      label: 'Beim Öffnen wird die nicht abgeschlossene Anfrage in Ihrem aktuellen Chat gestoppt.',
      submit: 'Stoppen und öffnen',
    },
  },
  sources: 'Quellen',
  sourceExcerpt: (title) => `Auszug aus „${title}“`,
  attachments: 'Anhänge',
  removeFile: (name) => `${name} entfernen`,
  dropFiles: 'Dateien zum Anhängen hier ablegen',
  filesNotSaved:
    'Dieser Browser kann die Anhänge nicht speichern. Senden Sie sie, bevor Sie diese Seite verlassen.',
  fileNotes: {
    tooMany: (name, { files }) =>
      `„${name}“ wurde nicht angehängt. Eine Nachricht kann ${count(files)} Dateien enthalten.`,
    textTooLong: (name, { textCharacters }) =>
      `„${name}“ ist zu lang. Die Dateien einer Nachricht dürfen insgesamt ${count(textCharacters)} Zeichen enthalten.`,
    imageTooLarge: (name, { imageMegabytes }) =>
      `„${name}“ ist zu groß. Ein Bild darf höchstens ${megabytes(imageMegabytes)} groß sein.`,
    empty: (name) => `„${name}“ ist leer.`,
    folder: (name) => `„${name}“ ist ein Ordner. Hängen Sie die Dateien darin an.`,
    svg: (name) => `„${name}“ ist eine SVG-Grafik und kann nicht angehängt werden.`,
    onlyText: (name) => `„${name}“ ist ein Bild. Hier können nur Textdateien angehängt werden.`,
    onlyImages: (name) => `„${name}“ ist kein Bild. Hier können nur Bilder angehängt werden.`,
    notText: (name) =>
      `„${name}“ ist kein reiner Text. Speichern Sie die Datei als UTF-8-Text oder CSV und hängen Sie diese an.`,
    badImage: (name) =>
      `„${name}“ ließ sich nicht als Bild öffnen. Versuchen Sie es mit einer PNG- oder JPEG-Kopie.`,
    unreadable: (name) => `„${name}“ konnte nicht gelesen werden. Hängen Sie die Datei erneut an.`,
    guessedEncoding: (name, { encoding }) =>
      `„${name}“ wurde angehängt und als ${encoding} gelesen. Falls der Text falsch erscheint, speichern Sie die Datei als UTF-8.`,
  },
});
