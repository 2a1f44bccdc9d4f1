import type { Topic } from '../translation.js';

export const feedback: Topic<'feedback'> = ({ count }) => ({
  comment: {
    label: 'O que estava errado? (opcional)',
    submit: 'Enviar comentário',
    skip: 'Agora não',
    sent: 'Agradecemos. Seu comentário foi enviado.',
  },
  report: {
    label: 'O que deu errado? (opcional)',
    labelAgain: 'Você já relatou esta conversa. Quer acrescentar algo?',
    submit: 'Enviar relato',
    sent: 'Agradecemos. Seu relato foi enviado.',
  },
  readers:
    'A equipe deste site pode ler o que você escrever aqui e toda a conversa. O assistente não vê seu comentário.',
  sending: 'Enviando…',
  passedOn: 'Agradecemos. Isto foi repassado ao site.',
  held: 'Ainda não foi enviado porque o site está inacessível. Será enviado quando ele voltar. Mantenha esta página aberta.',
  tooLong: (most) => `O texto é longo demais. Reduza-o para ${count(most)} caracteres.`,
  notSent: {
    session_full: 'Não foi enviado porque a conversa está cheia. Inicie uma nova e relate o problema nela.',
    user_storage_full:
      'Não foi enviado porque seu espaço está cheio. Exclua uma conversa no histórico e tente novamente.',
    other: 'Não foi enviado. Tente novamente em instantes.',
  },
});
