import type { Topic } from '../translation.js';

export const conversation: Topic<'conversation'> = ({
  count,
  plural,
  list,
  megabytes,
  positions,
  duration,
  fromNow,
}) => ({
  heading: 'Assistent',
  openPanel: (heading) => `${heading} öffnen`,
  close: 'Schließen',
  loadFailed:
    'Ein Teil dieses Chats konnte nicht geladen werden. Prüfen Sie Ihre Verbindung und versuchen Sie es erneut, oder laden Sie die Seite neu.',
  retry: 'Erneut versuchen',
  placeholder: 'Ihre Frage…',
  welcome: 'Wie kann ich helfen?',
  welcomeDetail:
    'Stellen Sie eine Frage oder geben Sie mir eine Aufgabe. Sie können jeden Schritt mitverfolgen.',
  conversation: 'Chat',
  messageField: 'Nachricht',
  send: 'Senden',
  stop: 'Stopp',
  working: 'In Arbeit…',
  offline: 'Sie sind offline. Es geht weiter, sobald die Verbindung wieder besteht.',
  history: 'Verlauf',
  attach: 'Dateien anhängen',
  attached: (names) => `Angehängt: ${list(names)}`,
  readingFiles: 'Dateien werden gelesen…',
  fileLimits(kinds, { files, imageMegabytes, textCharacters }) {
    const images = kinds.includes('image') && `Bilder bis je ${megabytes(imageMegabytes)}`;
    const text =
      kinds.includes('text') && `Text, Excel und PDF bis insgesamt ${count(textCharacters)} Zeichen`;
    return `Bis zu ${count(files)} Dateien: ${[images, text].filter(Boolean).join(', ')}.`;
  },

  newChat: 'Neuer Chat',
  jumpToLatest: 'Zum Ende springen',
  youSaid: 'Sie schrieben:',
  otherAgent: (title) => `Anfrage eines anderen Agenten: ${title}`,
  continue: 'Fortfahren',
  copy: 'Kopieren',
  copied: 'Kopiert',
  copyFailed: 'Kopieren fehlgeschlagen',
  aboutEarlier: (input) => `Zu Ihrer früheren Anfrage „${input}“:`,
  thinking: 'Denkt nach…',
  workingElsewhere: 'Läuft auf einem anderen Gerät…',
  modelSilent: 'Noch keine Antwort…',
  checking: 'Diese Antwort wird geprüft…',
  cost: (amount) => `Kosten: ${amount}`,
  queued: 'In der Warteschlange. Beginnt nach der aktuellen Anfrage.',
  retrying: (seconds) => (seconds > 0 ? `Neuer Versuch ${fromNow(seconds * 1000)}…` : 'Neuer Versuch…'),

  answerPlaceholder: 'Ihre Antwort…',
  stopReasons: {
    stopped_by_user: 'Sie haben diese Anfrage gestoppt.',
    superseded: 'Zugunsten Ihrer nächsten Nachricht beendet.',
    withdrawn: 'Der andere Agent hat diese Anfrage zurückgezogen.',
    discarded: 'Sie haben diese Anfrage verworfen.',
    other: 'Diese Anfrage wurde gestoppt.',
  },
  limited: 'Diese Anfrage hat ihr Limit erreicht, bevor sie abgeschlossen war.',
  answerCut: 'Diese Antwort wurde abgeschnitten. Die letzten Wörter oder Zahlen können unvollständig sein.',
  cutHere: 'Die Antwort brach hier ab und geht unten weiter.',
  filesShortened: (names) =>
    `Der Assistent konnte ${list(names.map((name) => `„${name}“`))} nicht vollständig lesen. In seiner Antwort kann daher etwas fehlen.`,

  cancel: 'Abbrechen',
  copyMessage: 'Nachricht kopieren',
  copyAnswer: 'Antwort kopieren',
  goodAnswer: 'Gute Antwort',
  badAnswer: 'Schlechte Antwort',
  reportChat: 'Problem melden',
  regenerate: 'Neu generieren',
  editMessage: 'Nachricht bearbeiten',
  editForm: {
    label: 'Ihre neue Formulierung',
    effect: (later) =>
      `${later ? plural(later, { one: 'Dies ersetzt die Antwort und Ihre nächste Nachricht.', other: 'Dies ersetzt die Antwort und Ihre # späteren Nachrichten.' }) : 'Dies ersetzt die Antwort.'} Bereits Ausgeführtes wird nicht rückgängig gemacht.`,
    submit: 'Erneut senden',
  },

  back: 'Zurück',
  cautionPrefix: 'Achtung:',
  newChatStops: {
    approval: 'Hier wartet eine Anfrage auf Genehmigung. Ein neuer Chat zieht sie zurück.',
    request:
      'Hier ist eine Anfrage noch nicht abgeschlossen. Ein neuer Chat stoppt sie, wo auch immer sie läuft.',
  },
  stopAndStartNew: 'Stoppen und neu beginnen',
  otherChatWaits: {
    visitor: 'Ein anderer Chat wartet auf Ihre Antwort.',
    approver: 'Ein anderer Chat wartet auf Genehmigung.',
  },
  openOtherChat: 'Öffnen',

  notices: {
    storage_unavailable:
      'Dieser Browser speichert den Chat nicht. Er geht verloren, wenn Sie die Seite verlassen.',
    sync_unreachable:
      'Die Website ist nicht erreichbar. Nichts geht verloren, und es geht von selbst weiter, sobald sie wieder erreichbar ist.',
    session_deleted: 'Dieser Chat wurde gelöscht.',
    user_unverified: 'Die Antwort der Website steht noch aus. Bis dahin wird nichts weiter ausgeführt.',
    history_not_moved:
      'Einige frühere Chats konnten nicht geladen werden. Sie bleiben erhalten. Laden Sie die Seite neu, um es erneut zu versuchen.',
    cancel_pending:
      'Dieser Chat wurde nicht gelöscht, weil seine Anfrage noch nicht zurückgezogen werden konnte. Versuchen Sie es später erneut.',
  },

  unverifiedMark: 'nicht belegt',
  unverifiedFigures: (texts) =>
    `Für ${list(texts.length > 5 ? [...texts.slice(0, 4), `${count(texts.length - 4)} weitere`] : texts)} wurde keine Quelle gefunden.`,
  answerImage: 'Bild',
  loadImage: (host) => `Bild von ${host} laden`,
  imageFailed: (host) => `Das Bild wurde nicht geladen. Auf ${host} öffnen`,
  codeBlock: 'Code',
  copyCode: 'Code kopieren',
  answerTable: 'Tabelle',
  struckOut: (text) => `(durchgestrichen: ${text})`,
  taskDone: 'Erledigt',
  taskOpen: 'Nicht erledigt',

  yes: 'Ja',
  no: 'Nein',
  none: 'Keine',
  empty: 'Leer',
  showAll: 'Alle anzeigen',
  showMore: (left) => `Mehr anzeigen (noch ${count(left)})`,
  showTable: 'Tabelle anzeigen',
  showChart: 'Diagramm anzeigen',
  noData: 'Keine Daten für ein Diagramm.',
  chartTypes: { line: 'Liniendiagramm', bar: 'Balkendiagramm', pie: 'Kreisdiagramm' },

  needsAnswer: 'Wartet auf Ihre Antwort',
  newAnswer: 'Neue Antwort',
  activity: {
    step: (at, total, words) =>
      `${at.length > 1 ? 'Schritte' : 'Schritt'} ${positions(at)} von ${count(total)}: ${words}`,
    together: (titles) =>
      titles.length > 2 ? `${titles[0]} und ${count(titles.length - 1)} weitere` : titles.join(' · '),
    items: (title, done, total) => `${title} (${count(done)} von ${count(total)})`,
    nested: (caller, called) => `${caller} › ${called}`,
    planning: 'Plan wird erstellt…',
    revising: 'Plan wird geändert…',
    reviewing: 'Ergebnisse werden ausgewertet…',
    answering: 'Antwort wird geschrieben…',
    checking: 'Antwort wird geprüft…',
    retrying: 'Wartet auf neuen Versuch…',
    offline: 'Wartet auf Verbindung',
    waiting: {
      approval: 'Genehmigung nötig',
      'outside-approval': 'Jemand anderes muss genehmigen',
      question: 'Wartet auf Ihre Antwort',
      'plan-review': 'Bitte prüfen Sie den Plan',
      'unknown-outcome': 'Bitte prüfen Sie das Ergebnis',
      resume: 'Pausiert, bis Sie entscheiden',
    },
  },
  showProgress: 'Im Chat anzeigen',
  spoken: {
    plan: (goal, steps) =>
      steps
        ? `Plan mit ${plural(steps, { one: 'einem Schritt', other: '# Schritten' })}: ${goal}`
        : `Plan: ${goal}`,
    revision: (steps) =>
      steps
        ? `Der Plan wurde geändert. Er hat jetzt ${plural(steps, { one: 'einen Schritt', other: '# Schritte' })}.`
        : 'Der Plan wurde geändert.',
    outcome: (title, status) => `${title}. ${status}.`,
    card: (kind, headline) => `${kind}: ${headline}`,
    receipt: (headline) => `${headline}.`,
    alsoStops: (others) =>
      plural(others, {
        one: 'Eine Ablehnung stoppt auch eine weitere Änderung.',
        other: 'Eine Ablehnung stoppt auch # weitere Änderungen.',
      }),
  },
  reasoning: 'Überlegungen',
  critiquePassed: 'Die Antwort hat eine Prüfung bestanden',
  critiqueFailed: 'Eine Prüfung hat Mängel in einem Entwurf gefunden',
  plan: 'Plan',
  planPrefix: 'Plan:',
  planChanged: (revision) => (revision > 1 ? 'Plan erneut geändert' : 'Plan geändert'),
  stepsDone: (done, total) => `${count(done)} von ${count(total)} erledigt`,
  itemsDone: (done, total) => `${count(done)} von ${count(total)}`,
  attempt: (attempt) => `Versuch ${count(attempt)}`,
  receipt: 'Änderungen',
  tally: (counts) => counts.map(([number, outcome]) => `${count(number)} ${outcome}`).join(', '),
  outcomes: {
    done: 'geändert',
    'on-page': 'auf der Seite ausgeführt',
    'done-earlier': 'zuvor erledigt',
    undone: 'rückgängig gemacht',
    unknown: 'mit unbekanntem Ergebnis',
    failed: 'fehlgeschlagen',
    denied: 'abgelehnt',
    removed: 'abgewählt',
    'not-run': 'nicht ausgeführt',
  },
  itemDone: 'erledigt',
  innerCalls: (calls) => plural(calls, { one: '# Aktion', other: '# Aktionen' }),
  subAgent: (title) => (title ? `Unteragent: ${title}` : 'Unteragent'),
  fromSubAgent: (title) => `Vom Unteragenten „${title}“`,
  background: 'Im Hintergrund',
  parallel: 'Parallel',
  code: 'Code',
  builtInTitles: { askModel: 'Durchdenken', askUser: 'Bei Ihnen nachfragen', showChart: 'Diagramm anzeigen' },
  status: {
    pending: 'Nicht begonnen',
    waiting: 'Wartet auf Sie',
    outside: 'Wartet auf Genehmigung',
    running: 'Läuft',
    succeeded: 'Erledigt',
    doneEarlier: 'Zuvor erledigt',
    undone: 'Rückgängig gemacht',
    failed: 'Fehlgeschlagen',
    denied: 'Abgelehnt',
    expired: 'Abgelaufen',
    removed: 'Abgewählt',
    withdrawn: 'Zurückgezogen',
    cancelled: 'Abgebrochen',
    skipped: 'Nicht ausgeführt',
    notNeeded: 'Nicht nötig',
    unknown: 'Ergebnis unbekannt',
    abandoned: 'Aufgegeben',
    paused: 'Pausiert',
    unfinished: 'Nicht abgeschlossen',
  },
  planWentOn: 'Der Plan wurde ohne den fehlgeschlagenen Teil fortgesetzt.',
  planCancelled: 'Sie haben diesen Plan abgebrochen.',
  cautions: {
    irreversible: 'Dies kann nicht rückgängig gemacht werden.',
    'bulk-delete': 'Dies löscht viele Einträge auf einmal.',
    money: 'Dies löst eine Geldbewegung aus.',
    outbound: 'Dies sendet Daten an Empfänger außerhalb dieser Website.',
    repeat:
      'Dies wurde bereits für eine frühere Fassung Ihrer Nachricht ausgeführt und nicht rückgängig gemacht.',
    revised:
      'Dieser Plan hat mit diesem Tool bereits etwas geändert. Prüfen Sie, dass nichts doppelt geschieht.',
    replaced:
      'Eine frühere Fassung Ihrer Nachricht hat eine ähnliche Änderung bewirkt. Prüfen Sie, dass nichts doppelt geschieht.',
    doneBefore:
      'Dies wurde für diese Anfrage bereits ausgeführt. Genehmigen Sie es nur, wenn es noch einmal geschehen soll.',
    similarUnknown:
      'Eine ähnliche Änderung wurde möglicherweise schon ausgeführt. Prüfen Sie, dass nichts doppelt geschieht.',
    afterChanges: 'Dies wurde vor Ihren Änderungen ermittelt. Prüfen Sie, ob es noch stimmt.',
    outdated: 'Dies hat sich seit der Genehmigung geändert.',
    general: (title) => `Vorsicht bei „${title}“.`,
  },
  duration,

  cards: {
    approval: 'Genehmigung erforderlich',
    'outside-approval': 'Zur Genehmigung gesendet',
    question: 'Frage',
    'plan-review': 'Plan prüfen',
    'unknown-outcome': 'Wurde dies ausgeführt?',
    resume: 'Nicht abgeschlossene Anfrage',
  },
  questionFrom: (asker) => `Frage von ${asker}`,
  toolCount: (title, calls) => `${title} × ${count(calls)}`,
  toolOrigin: (origin) => `Bereitgestellt von ${origin}`,
  noUndo: 'Dies kann in diesem Chat nicht rückgängig gemacht werden.',
  alsoStops: 'Eine Ablehnung stoppt auch:',
  alsoStopsMore: (rest) => `Und ${count(rest)} weitere.`,
  showRest: (rest) => `${count(rest)} weitere anzeigen`,
  showFewer: 'Weniger',
  expires: (milliseconds) => (milliseconds > 0 ? `Läuft ${fromNow(milliseconds)} ab` : 'Abgelaufen'),
  answerHeld:
    'Ihre Antwort wird gesendet, sobald die Website wieder erreichbar ist. Lassen Sie diese Seite geöffnet.',
  allowAlways: (tool) => `„${tool}“ für diesen Chat erlauben`,
  denyWithReason: 'Mit Begründung ablehnen…',
  denyForm: { label: 'Warum nicht? Der Assistent liest Ihre Begründung.', submit: 'Ablehnen' },
  outsideApproval: 'Darüber muss jemand anderes entscheiden. Sie können inzwischen weiterchatten.',
  keepTabOpen:
    'Die Anfrage läuft nur weiter, solange dieser Chat in einem Tab geöffnet ist. Ein neuer Chat zieht sie zurück.',
  suggestions: (choices) => `Vorgeschlagene Antworten: ${choices.join(', ')}.`,
  resumeQuestion: 'Ab hier fortsetzen?',
  choices: {
    approve: 'Genehmigen',
    deny: 'Ablehnen',
    withdraw: 'Anfrage zurückziehen',
    change: 'Änderungen anfordern',
    happened: 'Ja, wurde ausgeführt',
    'run-again': 'Erneut ausführen',
    skip: 'Überspringen',
    resume: 'Fortsetzen',
    discard: 'Verwerfen',
  },
});
