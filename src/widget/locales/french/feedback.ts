import type { Topic } from '../translation.js';

export const feedback: Topic<'feedback'> = ({ count }) => ({
  comment: {
    label: 'Qu’est-ce qui n’allait pas ? (facultatif)',
    submit: 'Envoyer le commentaire',
    skip: 'Non, merci',
    sent: 'Merci. Votre commentaire a été envoyé.',
  },
  report: {
    label: 'Que s’est-il passé ? (facultatif)',
    labelAgain: 'Vous avez déjà signalé cette conversation. Avez-vous quelque chose à ajouter ?',
    submit: 'Envoyer le signalement',
    sent: 'Merci. Votre signalement a été envoyé.',
  },
  readers:
    'L’équipe de ce site peut lire ce que vous écrivez ici, ainsi que toute la conversation. L’assistant ne voit pas votre commentaire.',
  sending: 'Envoi…',
  passedOn: 'Merci. Cela a été transmis au site.',
  held: 'Pas encore envoyé, car le site est injoignable. L’envoi se fera à son retour. Gardez cette page ouverte.',
  tooLong: (most) => `Ce texte est trop long. Réduisez-le à ${count(most)} caractères.`,
  notSent: {
    session_full:
      'Rien n’a été envoyé, car la conversation est pleine. Démarrez-en une nouvelle et signalez-y le problème.',
    user_storage_full:
      'Rien n’a été envoyé, car votre espace est plein. Supprimez une conversation dans l’historique, puis réessayez.',
    other: 'Rien n’a été envoyé. Réessayez dans un instant.',
  },
});
