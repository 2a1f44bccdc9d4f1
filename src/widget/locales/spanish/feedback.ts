import type { Topic } from '../translation.js';

export const feedback: Topic<'feedback'> = ({ count }) => ({
  comment: {
    label: '¿Qué estuvo mal? (opcional)',
    submit: 'Enviar comentario',
    skip: 'No, gracias',
    sent: 'Gracias. Su comentario se envió.',
  },
  report: {
    label: '¿Qué salió mal? (opcional)',
    labelAgain: 'Ya informó de esta conversación. ¿Quiere añadir algo?',
    submit: 'Enviar informe',
    sent: 'Gracias. Su informe se envió.',
  },
  readers:
    'El equipo de este sitio puede leer lo que escriba aquí y toda la conversación. El asistente no ve su comentario.',
  sending: 'Enviando…',
  passedOn: 'Gracias. Esto se transmitió al sitio.',
  held: 'Aún no se envió porque no hay conexión con el sitio. Se enviará cuando se restablezca. Mantenga esta página abierta.',
  tooLong: (most) => `El texto es demasiado largo. Redúzcalo a ${count(most)} caracteres.`,
  notSent: {
    session_full:
      'No se envió porque la conversación está llena. Inicie una nueva e informe del problema allí.',
    user_storage_full:
      'No se envió porque su espacio está lleno. Elimine una conversación del historial y vuelva a intentarlo.',
    other: 'No se envió. Vuelva a intentarlo en un momento.',
  },
});
