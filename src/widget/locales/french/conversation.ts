import type { Topic } from '../translation.js';

const steps = { one: '# étape', other: '# étapes' };
const others = { one: '# autre', other: '# autres' };

export const conversation: Topic<'conversation'> = ({
  count,
  plural,
  list,
  megabytes,
  positions,
  duration,
  fromNow,
}) => ({
  heading: 'Assistant',
  openPanel: (heading) => `Ouvrir « ${heading} »`,
  close: 'Fermer',
  loadFailed:
    'Une partie de cette conversation n’a pas pu être chargée. Vérifiez votre connexion et réessayez, ou actualisez la page.',
  retry: 'Réessayer',
  placeholder: 'Votre question…',
  welcome: 'Comment puis-je vous aider ?',
  welcomeDetail: 'Posez une question ou confiez-moi une tâche. Vous suivrez chaque étape en direct.',
  conversation: 'Conversation',
  messageField: 'Message',
  send: 'Envoyer',
  stop: 'Arrêter',
  working: 'Traitement en cours…',
  offline: 'Vous êtes hors ligne. Le traitement reprendra au retour de la connexion.',
  history: 'Historique',
  attach: 'Joindre des fichiers',
  attached: (names) => `${names.length > 1 ? 'Fichiers joints' : 'Fichier joint'} : ${list(names)}`,
  readingFiles: 'Lecture des fichiers…',
  fileLimits(kinds, { files, imageMegabytes, textCharacters }) {
    const images = kinds.includes('image') && `${megabytes(imageMegabytes)} au plus par image`;
    const text =
      kinds.includes('text') && `${count(textCharacters)} caractères au total pour le texte, Excel et PDF`;
    return `Jusqu’à ${count(files)} fichiers : ${[images, text].filter(Boolean).join(', ')}.`;
  },

  newChat: 'Nouvelle conversation',
  jumpToLatest: 'Aller au plus récent',
  youSaid: 'Vous avez dit :',
  otherAgent: (title) => `Un autre agent a demandé : ${title}`,
  continue: 'Continuer',
  copy: 'Copier',
  copied: 'Copié',
  copyFailed: 'Copie impossible',
  aboutEarlier: (input) => `À propos de votre demande précédente, « ${input} » :`,
  thinking: 'Réflexion…',
  workingElsewhere: 'En cours sur un autre appareil…',
  modelSilent: 'Toujours en attente de l’assistant…',
  checking: 'Vérification de cette réponse…',
  cost: (amount) => `Coût : ${amount}`,
  queued: 'En file d’attente. Démarrera à la fin de la demande en cours.',
  retrying: (seconds) =>
    seconds > 0 ? `Nouvelle tentative ${fromNow(seconds * 1000)}…` : 'Nouvelle tentative…',

  answerPlaceholder: 'Votre réponse…',
  stopReasons: {
    stopped_by_user: 'Vous avez arrêté cette demande.',
    superseded: 'Mise de côté au profit de votre message suivant.',
    withdrawn: 'L’autre agent a retiré cette demande.',
    discarded: 'Vous avez abandonné cette demande.',
    other: 'Cette demande a été arrêtée.',
  },
  limited: 'Cette demande a atteint sa limite avant d’aboutir.',
  answerCut: 'Cette réponse a été coupée. Ses derniers mots ou chiffres sont peut-être incomplets.',
  cutHere: 'La réponse s’est interrompue ici et reprend ci-dessous.',
  filesShortened: (names) =>
    `L’assistant n’a pas pu lire en entier ${list(names.map((name) => `« ${name} »`))}. Sa réponse peut donc être incomplète.`,

  cancel: 'Annuler',
  copyMessage: 'Copier le message',
  copyAnswer: 'Copier la réponse',
  goodAnswer: 'Bonne réponse',
  badAnswer: 'Mauvaise réponse',
  reportChat: 'Signaler un problème',
  regenerate: 'Régénérer',
  editMessage: 'Modifier le message',
  editForm: {
    label: 'Votre nouvelle formulation',
    effect: (later) =>
      `${later ? plural(later, { one: 'La réponse et votre message suivant seront remplacés.', other: 'La réponse et vos # messages suivants seront remplacés.' }) : 'La réponse sera remplacée.'} Rien de ce qui a été fait ne sera annulé.`,
    submit: 'Renvoyer',
  },

  back: 'Retour',
  cautionPrefix: 'Attention :',
  newChatStops: {
    approval:
      'Une demande attend ici l’approbation de quelqu’un. Démarrer une nouvelle conversation la retirera.',
    request:
      'Une demande est inachevée ici. Démarrer une nouvelle conversation l’arrêtera, où qu’elle s’exécute.',
  },
  stopAndStartNew: 'Arrêter et recommencer',
  otherChatWaits: {
    visitor: 'Une autre conversation attend votre réponse.',
    approver: 'Une autre conversation attend une approbation.',
  },
  openOtherChat: 'L’ouvrir',

  notices: {
    storage_unavailable:
      'Ce navigateur n’enregistre pas la conversation. Elle sera perdue quand vous quitterez la page.',
    sync_unreachable:
      'Le site est injoignable. Rien n’est perdu, et tout reprendra automatiquement à son retour.',
    session_deleted: 'Cette conversation a été supprimée.',
    user_unverified: 'En attente de la réponse du site. Rien d’autre ne sera fait d’ici là.',
    history_not_moved:
      'Certaines conversations précédentes n’ont pas pu être chargées. Elles sont conservées : actualisez la page pour réessayer.',
    cancel_pending:
      'Cette conversation n’a pas été supprimée, car sa demande n’a pas encore pu être retirée. Réessayez plus tard.',
  },

  unverifiedMark: 'non vérifié',
  unverifiedFigures: (texts) =>
    `Aucune source n’a été trouvée pour ${list(texts.length > 5 ? [...texts.slice(0, 4), plural(texts.length - 4, others)] : texts)}.`,
  answerImage: 'Image',
  loadImage: (host) => `Charger l’image depuis ${host}`,
  imageFailed: (host) => `L’image ne s’est pas chargée. Ouvrez-la sur ${host}`,
  codeBlock: 'Code',
  copyCode: 'Copier le code',
  answerTable: 'Tableau',
  struckOut: (text) => `(barré : ${text})`,
  taskDone: 'Fait',
  taskOpen: 'Non fait',

  yes: 'Oui',
  no: 'Non',
  none: 'Aucun',
  empty: 'Vide',
  showAll: 'Tout afficher',
  showMore: (left) => `Afficher plus (encore ${count(left)})`,
  showTable: 'Afficher le tableau',
  showChart: 'Afficher le graphique',
  noData: 'Aucune donnée à représenter.',
  chartTypes: { line: 'Graphique en courbes', bar: 'Graphique à barres', pie: 'Graphique en secteurs' },

  needsAnswer: 'Attend votre réponse',
  newAnswer: 'Nouvelle réponse',
  activity: {
    step: (at, total, words) =>
      `${at.length > 1 ? 'Étapes' : 'Étape'} ${positions(at)} sur ${count(total)} : ${words}`,
    together: (titles) =>
      titles.length > 2 ? `${titles[0]} et ${plural(titles.length - 1, others)}` : titles.join(' · '),
    items: (title, done, total) => `${title} (${count(done)} sur ${count(total)})`,
    nested: (caller, called) => `${caller} › ${called}`,
    planning: 'Préparation d’un plan…',
    revising: 'Modification du plan…',
    reviewing: 'Examen des résultats…',
    answering: 'Rédaction de la réponse…',
    checking: 'Vérification de la réponse…',
    retrying: 'En attente d’une nouvelle tentative…',
    offline: 'En attente de connexion',
    waiting: {
      approval: 'Attend votre approbation',
      'outside-approval': 'Attend l’approbation d’un tiers',
      question: 'Attend votre réponse',
      'plan-review': 'Le plan attend votre relecture',
      'unknown-outcome': 'Attend votre vérification',
      resume: 'En pause jusqu’à votre décision',
    },
  },
  showProgress: 'Afficher dans la conversation',
  spoken: {
    plan: (goal, total) => (total ? `Plan en ${plural(total, steps)} : ${goal}` : `Plan : ${goal}`),
    revision: (total) =>
      total ? `Le plan a changé. Il compte maintenant ${plural(total, steps)}.` : 'Le plan a changé.',
    outcome: (title, status) => `${title}. ${status}.`,
    card: (kind, headline) => `${kind} : ${headline}`,
    receipt: (headline) => `${headline}.`,
    alsoStops: (changes) =>
      plural(changes, {
        one: 'Un refus bloque aussi une autre modification.',
        other: 'Un refus bloque aussi # autres modifications.',
      }),
  },
  reasoning: 'Raisonnement',
  critiquePassed: 'La réponse a été validée par une relecture',
  critiqueFailed: 'Une relecture a relevé un défaut dans un brouillon',
  plan: 'Plan',
  planPrefix: 'Plan :',
  planChanged: (revision) => (revision > 1 ? 'Plan de nouveau modifié' : 'Plan modifié'),
  stepsDone: (done, total) =>
    `${plural(done, { one: '# terminée', other: '# terminées' })} sur ${count(total)}`,
  itemsDone: (done, total) => `${count(done)} sur ${count(total)}`,
  attempt: (attempt) => `Tentative ${count(attempt)}`,
  receipt: 'Modifications',
  // A label before each number needs no agreement with it.
  tally: (counts) => counts.map(([number, outcome]) => `${outcome} : ${count(number)}`).join(' · '),
  outcomes: {
    done: 'Modifié',
    'on-page': 'Effectué sur la page',
    'done-earlier': 'Déjà effectué',
    undone: 'Annulé',
    unknown: 'Résultat inconnu',
    failed: 'Échec',
    denied: 'Refusé',
    removed: 'Exclu',
    'not-run': 'Non exécuté',
  },
  itemDone: 'Effectué',
  innerCalls: (calls) => plural(calls, { one: '# action', other: '# actions' }),
  subAgent: (title) => (title ? `Sous-agent : ${title}` : 'Sous-agent'),
  fromSubAgent: (title) => `Du sous-agent « ${title} »`,
  background: 'En arrière-plan',
  parallel: 'En parallèle',
  code: 'Code',
  builtInTitles: {
    askModel: 'Analyser',
    askUser: 'Vous poser une question',
    showChart: 'Afficher un graphique',
  },
  status: {
    pending: 'Non commencé',
    waiting: 'À vous d’agir',
    outside: 'En attente d’approbation',
    running: 'En cours',
    succeeded: 'Effectué',
    doneEarlier: 'Déjà effectué',
    undone: 'Annulé',
    failed: 'Échec',
    denied: 'Refusé',
    expired: 'Expiré',
    removed: 'Exclu',
    withdrawn: 'Retiré',
    cancelled: 'Arrêté',
    skipped: 'Non exécuté',
    notNeeded: 'Non nécessaire',
    unknown: 'Résultat inconnu',
    abandoned: 'Abandonné',
    paused: 'En pause',
    unfinished: 'Inachevé',
  },
  planWentOn: 'Le plan s’est poursuivi sans ce qui a échoué.',
  planCancelled: 'Vous avez abandonné ce plan.',
  cautions: {
    irreversible: 'Cette action est irréversible.',
    'bulk-delete': 'Cette action supprime de nombreux éléments à la fois.',
    money: 'Cette action entraîne un mouvement d’argent.',
    outbound: 'Cette action envoie des données hors de ce site.',
    repeat:
      'Cette action a déjà été effectuée pour une version précédente de votre message, et n’a pas été annulée.',
    revised:
      'Ce plan a déjà fait une modification avec cet outil. Vérifiez qu’il ne s’agit pas d’un doublon.',
    replaced:
      'Une version précédente de votre message a fait une modification semblable. Vérifiez qu’il ne s’agit pas d’un doublon.',
    doneBefore:
      'Cette action a déjà été effectuée pour cette demande. Ne l’approuvez que s’il faut la refaire.',
    similarUnknown:
      'Une modification semblable a peut-être déjà été effectuée. Vérifiez qu’il ne s’agit pas d’un doublon.',
    afterChanges: 'Cette action a été préparée avant vos changements. Vérifiez qu’elle est encore correcte.',
    outdated: 'Cette action a changé depuis son approbation.',
    general: (title) => `Prudence avec « ${title} ».`,
  },
  duration,

  cards: {
    approval: 'Approbation requise',
    'outside-approval': 'Envoyé pour approbation',
    question: 'Question',
    'plan-review': 'Relisez le plan',
    'unknown-outcome': 'Cette action a-t-elle été effectuée ?',
    resume: 'Demande inachevée',
  },
  questionFrom: (asker) => `Question de « ${asker} »`,
  toolCount: (title, calls) => `${title} × ${count(calls)}`,
  toolOrigin: (origin) => `Fourni par ${origin}`,
  noUndo: 'Cette action ne pourra pas être annulée depuis cette conversation.',
  alsoStops: 'Un refus bloque aussi :',
  alsoStopsMore: (rest) => `Et ${plural(rest, others)}.`,
  showRest: (rest) => `En afficher ${count(rest)} de plus`,
  showFewer: 'Réduire',
  expires: (milliseconds) => (milliseconds > 0 ? `Expire ${fromNow(milliseconds)}` : 'Expiré'),
  answerHeld: 'Votre réponse sera envoyée au retour du site. Gardez cette page ouverte.',
  allowAlways: (tool) => `Autoriser « ${tool} » pour cette conversation`,
  denyWithReason: 'Refuser avec un motif…',
  denyForm: { label: 'Pourquoi ce refus ? L’assistant lira votre réponse.', submit: 'Refuser' },
  outsideApproval:
    'La décision revient à quelqu’un d’autre. En attendant, vous pouvez poursuivre la conversation.',
  keepTabOpen:
    'La demande ne se poursuit que si cette conversation reste ouverte dans un onglet. En démarrer une nouvelle la retirera.',
  suggestions: (choices) => `Réponses suggérées : ${choices.join(', ')}.`,
  resumeQuestion: 'Reprendre à partir d’ici ?',
  choices: {
    approve: 'Approuver',
    deny: 'Refuser',
    withdraw: 'Retirer la demande',
    change: 'Demander des changements',
    happened: 'Oui, c’est fait',
    'run-again': 'Exécuter à nouveau',
    skip: 'Passer',
    resume: 'Reprendre',
    discard: 'Abandonner',
  },
});
