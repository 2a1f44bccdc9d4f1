import type { Topic } from '../translation.js';

export const details: Topic<'details'> = ({ count, plural, megabytes }) => ({
  summary: {
    done: 'Effectué jusqu’ici',
    partlyDone: 'Peut-être effectué en partie',
    notDone: 'Non effectué',
    found: (title, gist) => `${title} : ${gist}`,
    failedCheck: 'Cette réponse n’a pas été validée par la relecture. Considérez-la avec prudence.',
  },

  itemNumber: (position) => `Élément ${count(position)}`,
  doneBy: (title) => `Effectué par « ${title} »`,
  rawData: 'Données brutes',
  tool: 'Outil',
  input: 'Entrée',
  plannedInput: 'Entrée prévue',
  inputToCome: 'Les autres entrées sont déterminées pendant l’exécution du plan.',
  instruction: 'Consigne',
  result: 'Résultat',
  yourAnswer: 'Votre réponse',
  orType: 'Ou saisissez votre propre réponse ci-dessous.',
  typeAnswer: 'Saisissez votre réponse ci-dessous.',
  youAnswered: 'Vous avez répondu :',
  notAnswered: 'Sans réponse.',
  reviewHint: 'Décochez les étapes dont vous ne voulez pas.',
  repeats: 'Pour chaque élément',
  noSteps: 'Ce plan ne fait qu’un calcul. Il n’utilise aucun outil du site.',
  earlierCode: (version) => `Code précédent, version ${count(version)}`,
  detailsOf: (title) => `Détails de « ${title} »`,
  startPlan: 'Démarrer',
  changeForm: { label: 'Que faut-il changer ?', submit: 'Envoyer les changements' },
  leaveOut: (titles) => `À exclure : ${titles.join(' ; ')}.`,
  unknownOutcome:
    'Cette action a été lancée, mais son résultat n’a pas été enregistré. Vérifiez avant de l’exécuter à nouveau, sinon elle risque d’être effectuée deux fois.',
  imageNotes: {
    tiled: (name, parts) =>
      `L’image « ${name} » est très longue et a donc été jointe en ${count(parts)} parties.`,
    shrunk: (name) =>
      `L’image « ${name} » a dû être fortement réduite, et les petits caractères risquent d’être illisibles. Au besoin, ne joignez que la partie utile.`,
  },
  resumeReasons: {
    old: 'Cette demande est restée inachevée il y a quelque temps. Les étapes terminées ne seront pas exécutées à nouveau.',
    imported:
      'Cette demande a été importée inachevée. Les étapes terminées ne seront pas exécutées à nouveau.',
    orphaned:
      'Cette demande s’exécutait ailleurs et a été interrompue. Cette page ne pourra peut-être pas tout faire.',
  },

  news: {
    completed: 'Une demande précédente a reçu sa réponse',
    unfinished: 'Une demande précédente n’a pas abouti',
    asks: 'Une demande précédente attend votre réponse',
  },
  show: 'Afficher',
  dismiss: 'Masquer',
  andMore: (more) => plural(more, { one: 'Et # autre.', other: 'Et # autres.' }),
  earlierWrites: 'Déjà effectué pour une version précédente de cette demande :',
  earlierWritesDetail: 'Rien n’a été annulé. Votre accord sera demandé avant de refaire quoi que ce soit.',
  uncertainWrite: (title) => `${title} (peut-être effectué)`,
  noHistory: 'Vos conversations apparaîtront ici.',
  historyUnreachable: 'Vos conversations s’afficheront dès que le site sera de nouveau joignable.',
  showOlder: 'Afficher les plus anciennes',
  renameChat: (title) => `Renommer « ${title} »`,
  deleteChat: (title) => `Supprimer « ${title} »`,
  chatDeleted: 'Conversation supprimée.',
  chatActivity: {
    visitor: 'Attend votre réponse',
    approver: 'En attente d’approbation',
    working: 'Inachevée',
    cancelling: 'Retrait d’une demande en cours',
  },
  unclaimedChats: 'Enregistrées dans ce navigateur sans nom d’utilisateur',
  unclaimedChat: 'Conversation précédente',
  historyForms: {
    claim: {
      label:
        'Elle appartient peut-être à quelqu’un d’autre. Ne l’ajoutez à vos conversations que si c’est la vôtre.',
      submit: 'C’est la mienne',
    },
    withdraw: {
      label:
        'Une demande attend ici l’approbation de quelqu’un. La retirer et supprimer cette conversation ? Vous ne pourrez pas la récupérer.',
      submit: 'Retirer et supprimer',
    },
    stop: {
      label:
        'Une demande est inachevée ici. L’arrêter et supprimer cette conversation ? Vous ne pourrez pas la récupérer.',
      submit: 'Arrêter et supprimer',
    },
    rename: { label: 'Nom de la conversation', submit: 'Enregistrer' },
    delete: {
      label: 'Supprimer cette conversation ? Vous ne pourrez pas la récupérer.',
      submit: 'Supprimer',
    },
    open: {
      label: 'L’ouvrir arrêtera la demande inachevée de votre conversation actuelle.',
      submit: 'Arrêter et ouvrir',
    },
  },
  sources: 'Sources',
  sourceExcerpt: (title) => `Extrait de « ${title} »`,
  attachments: 'Pièces jointes',
  removeFile: (name) => `Retirer ${name}`,
  dropFiles: 'Déposez des fichiers pour les joindre',
  filesNotSaved:
    'Ce navigateur ne peut pas enregistrer les pièces jointes. Envoyez-les avant de quitter cette page.',
  fileNotes: {
    tooMany: (name, { files }) =>
      `« ${name} » n’a pas été joint. Un message peut contenir ${count(files)} fichiers.`,
    textTooLong: (name, { textCharacters }) =>
      `« ${name} » est trop long. Les fichiers d’un message peuvent totaliser ${count(textCharacters)} caractères.`,
    imageTooLarge: (name, { imageMegabytes }) =>
      `« ${name} » est trop volumineux. Une image ne peut pas dépasser ${megabytes(imageMegabytes)}.`,
    empty: (name) => `« ${name} » est vide.`,
    folder: (name) => `« ${name} » est un dossier. Joignez les fichiers qu’il contient.`,
    svg: (name) => `« ${name} » est un dessin SVG, qui ne peut pas être joint.`,
    onlyText: (name) => `« ${name} » est une image. Seuls des fichiers texte peuvent être joints ici.`,
    onlyImages: (name) => `« ${name} » n’est pas une image. Seules des images peuvent être jointes ici.`,
    notText: (name) =>
      `« ${name} » n’est pas du texte brut. Enregistrez-le en texte UTF-8 ou en CSV, puis joignez cette copie.`,
    badImage: (name) =>
      `« ${name} » n’a pas pu être ouvert comme image. Essayez une copie en PNG ou en JPEG.`,
    unreadable: (name) => `« ${name} » n’a pas pu être lu. Essayez de le joindre à nouveau.`,
    guessedEncoding: (name, { encoding }) =>
      `« ${name} » a été joint et lu en ${encoding}. Si le texte s’affiche mal, enregistrez-le en UTF-8.`,
  },
});
