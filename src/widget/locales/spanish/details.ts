import type { Topic } from '../translation.js';

export const details: Topic<'details'> = ({ count, megabytes }) => ({
  summary: {
    done: 'Hecho hasta ahora',
    partlyDone: 'Puede estar hecho en parte',
    notDone: 'Sin hacer',
    found: (title, gist) => `${title}: ${gist}`,
    failedCheck: 'Esta respuesta no superó la revisión, así que tómela con cautela.',
  },

  itemNumber: (position) => `Elemento ${count(position)}`,
  doneBy: (title) => `Hecho por «${title}»`,
  rawData: 'Datos sin procesar',
  tool: 'Herramienta',
  input: 'Entrada',
  plannedInput: 'Entrada prevista',
  inputToCome: 'El resto de la entrada se determina al ejecutar el plan.',
  instruction: 'Instrucción',
  result: 'Resultado',
  yourAnswer: 'Su respuesta',
  orType: 'O escriba su propia respuesta abajo.',
  typeAnswer: 'Escriba su respuesta abajo.',
  youAnswered: 'Usted respondió:',
  notAnswered: 'Sin respuesta.',
  reviewHint: 'Desmarque los pasos que no quiera.',
  repeats: 'Para cada elemento',
  noSteps: 'Este plan solo hace un cálculo. No usa ninguna herramienta del sitio.',
  earlierCode: (version) => `Código anterior, versión ${count(version)}`,
  detailsOf: (title) => `Detalles de «${title}»`,
  startPlan: 'Iniciar',
  changeForm: { label: '¿Qué hay que cambiar?', submit: 'Enviar cambios' },
  leaveOut: (titles) => `Excluir: ${titles.join('; ')}.`,
  unknownOutcome:
    'Esto se inició, pero no se registró su resultado. Verifíquelo antes de volver a ejecutarlo, o podría realizarse dos veces.',
  imageNotes: {
    tiled: (name, parts) => `La imagen «${name}» es muy larga, así que se adjuntó en ${count(parts)} partes.`,
    shrunk: (name) =>
      `Hubo que reducir mucho «${name}», así que puede perderse el texto pequeño. Si es importante, adjunte solo la parte que necesita.`,
  },
  resumeReasons: {
    old: 'Esto quedó sin terminar hace un tiempo. Los pasos terminados no se volverán a ejecutar.',
    imported: 'Esto se importó sin terminar. Los pasos terminados no se volverán a ejecutar.',
    orphaned:
      'Esto se estaba ejecutando en otro lugar y se interrumpió. Puede que esta página no pueda hacerlo todo.',
  },

  news: {
    completed: 'Una solicitud anterior ya tiene respuesta',
    unfinished: 'Una solicitud anterior no terminó',
    asks: 'Una solicitud anterior necesita su respuesta',
  },
  show: 'Mostrar',
  dismiss: 'Ocultar',
  andMore: (more) => `Y ${count(more)} más.`,
  earlierWrites: 'Ya se hizo para una versión anterior de esta solicitud:',
  earlierWritesDetail: 'No se deshizo nada. Se le preguntará antes de hacer algo por segunda vez.',
  uncertainWrite: (title) => `${title} (puede que se haya realizado)`,
  noHistory: 'Sus conversaciones aparecerán aquí.',
  historyUnreachable: 'Sus conversaciones aparecerán cuando vuelva la conexión con el sitio.',
  showOlder: 'Mostrar anteriores',
  renameChat: (title) => `Cambiar el nombre de «${title}»`,
  deleteChat: (title) => `Eliminar «${title}»`,
  chatDeleted: 'Conversación eliminada.',
  chatActivity: {
    visitor: 'Necesita su respuesta',
    approver: 'Esperando aprobación',
    working: 'Sin terminar',
    cancelling: 'Retirando una solicitud',
  },
  unclaimedChats: 'Guardadas en este navegador sin usuario',
  unclaimedChat: 'Conversación anterior',
  historyForms: {
    claim: {
      label: 'Puede ser de otra persona. Añádala a sus conversaciones solo si es suya.',
      submit: 'Es mía',
    },
    withdraw: {
      label:
        'Aquí hay una solicitud que espera la aprobación de alguien. ¿Retirarla y eliminar esta conversación? No podrá recuperarla.',
      submit: 'Retirar y eliminar',
    },
    stop: {
      label:
        'Aquí hay una solicitud sin terminar. ¿Detenerla y eliminar esta conversación? No podrá recuperarla.',
      submit: 'Detener y eliminar',
    },
    rename: { label: 'Nombre de la conversación', submit: 'Guardar' },
    delete: { label: '¿Eliminar esta conversación? No podrá recuperarla.', submit: 'Eliminar' },
    open: {
      label: 'Al abrirla se detendrá la solicitud sin terminar de su conversación actual.',
      submit: 'Detener y abrir',
    },
  },
  sources: 'Fuentes',
  sourceExcerpt: (title) => `Fragmento de «${title}»`,
  attachments: 'Archivos adjuntos',
  removeFile: (name) => `Quitar ${name}`,
  dropFiles: 'Suelte los archivos para adjuntarlos',
  filesNotSaved:
    'Este navegador no puede guardar los archivos adjuntos. Envíelos antes de salir de esta página.',
  fileNotes: {
    tooMany: (name, { files }) => `No se adjuntó «${name}». Un mensaje admite ${count(files)} archivos.`,
    textTooLong: (name, { textCharacters }) =>
      `«${name}» es demasiado largo. Los archivos de un mensaje admiten ${count(textCharacters)} caracteres en total.`,
    imageTooLarge: (name, { imageMegabytes }) =>
      `«${name}» es demasiado grande. Una imagen puede ocupar hasta ${megabytes(imageMegabytes)}.`,
    empty: (name) => `«${name}» está vacío.`,
    folder: (name) => `«${name}» es una carpeta. Adjunte los archivos que contiene.`,
    svg: (name) => `«${name}» es un dibujo SVG y no se puede adjuntar.`,
    onlyText: (name) => `«${name}» es una imagen. Aquí solo se pueden adjuntar archivos de texto.`,
    onlyImages: (name) => `«${name}» no es una imagen. Aquí solo se pueden adjuntar imágenes.`,
    notText: (name) =>
      `«${name}» no es texto sin formato. Guárdelo como texto UTF-8 o CSV y adjunte esa copia.`,
    badImage: (name) => `No se pudo abrir «${name}» como imagen. Pruebe con una copia en PNG o JPEG.`,
    unreadable: (name) => `No se pudo leer «${name}». Pruebe a adjuntarlo de nuevo.`,
    guessedEncoding: (name, { encoding }) =>
      `Se adjuntó «${name}», leído como ${encoding}. Si el texto se ve mal, guárdelo como UTF-8.`,
  },
});
