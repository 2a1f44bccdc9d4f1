import type { Topic } from '../translation.js';

export const details: Topic<'details'> = ({ count, megabytes }) => ({
  summary: {
    done: 'Feito até agora',
    partlyDone: 'Pode ter sido feito em parte',
    notDone: 'Não feito',
    found: (title, gist) => `${title}: ${gist}`,
    failedCheck: 'Esta resposta não passou na revisão, então use-a com cautela.',
  },

  itemNumber: (position) => `Item ${count(position)}`,
  doneBy: (title) => `Feito por “${title}”`,
  rawData: 'Dados brutos',
  tool: 'Ferramenta',
  input: 'Entrada',
  plannedInput: 'Entrada prevista',
  inputToCome: 'As demais entradas são definidas durante a execução do plano.',
  instruction: 'Instrução',
  result: 'Resultado',
  yourAnswer: 'Sua resposta',
  orType: 'Ou digite sua própria resposta abaixo.',
  typeAnswer: 'Digite sua resposta abaixo.',
  youAnswered: 'Você respondeu:',
  notAnswered: 'Sem resposta.',
  reviewHint: 'Desmarque as etapas que você não quer.',
  repeats: 'Para cada item',
  noSteps: 'Este plano só faz um cálculo. Ele não usa nenhuma ferramenta do site.',
  earlierCode: (version) => `Código anterior, versão ${count(version)}`,
  detailsOf: (title) => `Detalhes de “${title}”`,
  startPlan: 'Iniciar',
  changeForm: { label: 'O que deve mudar?', submit: 'Enviar alterações' },
  leaveOut: (titles) => `Deixar de fora: ${titles.join('; ')}.`,
  unknownOutcome:
    'Isto foi iniciado, mas o resultado não foi registrado. Verifique antes de executar novamente, ou poderá ser feito duas vezes.',
  imageNotes: {
    tiled: (name, parts) => `A imagem “${name}” é muito longa, então foi anexada em ${count(parts)} partes.`,
    shrunk: (name) =>
      `Foi preciso reduzir muito “${name}”, então textos pequenos podem ficar ilegíveis. Se isso importar, anexe só a parte necessária.`,
  },
  resumeReasons: {
    old: 'Isto ficou sem concluir há algum tempo. As etapas concluídas não serão executadas novamente.',
    imported: 'Isto foi importado sem estar concluído. As etapas concluídas não serão executadas novamente.',
    orphaned:
      'Isto estava em execução em outro lugar e foi interrompido. Talvez esta página não consiga fazer tudo.',
  },

  news: {
    completed: 'Uma solicitação anterior foi respondida',
    unfinished: 'Uma solicitação anterior não foi concluída',
    asks: 'Uma solicitação anterior precisa da sua resposta',
  },
  show: 'Mostrar',
  dismiss: 'Dispensar',
  andMore: (more) => `E mais ${count(more)}.`,
  earlierWrites: 'Já feito para uma versão anterior desta solicitação:',
  earlierWritesDetail:
    'Nada foi desfeito. Sua aprovação será pedida antes que algo seja feito pela segunda vez.',
  uncertainWrite: (title) => `${title} (pode ter sido feito)`,
  noHistory: 'Suas conversas aparecerão aqui.',
  historyUnreachable: 'Suas conversas aparecerão quando o site voltar.',
  showOlder: 'Mostrar mais antigas',
  renameChat: (title) => `Renomear “${title}”`,
  deleteChat: (title) => `Excluir “${title}”`,
  chatDeleted: 'Conversa excluída.',
  chatActivity: {
    visitor: 'Precisa da sua resposta',
    approver: 'Aguardando aprovação',
    working: 'Não concluída',
    cancelling: 'Retirando uma solicitação',
  },
  unclaimedChats: 'Salvas neste navegador sem usuário',
  unclaimedChat: 'Conversa anterior',
  historyForms: {
    claim: {
      label: 'Ela pode ser de outra pessoa. Adicione-a às suas conversas somente se for sua.',
      submit: 'É minha',
    },
    withdraw: {
      label:
        'Há uma solicitação aguardando a aprovação de alguém. Retirá-la e excluir esta conversa? Não será possível recuperá-la.',
      submit: 'Retirar e excluir',
    },
    stop: {
      label:
        'Há uma solicitação não concluída. Pará-la e excluir esta conversa? Não será possível recuperá-la.',
      submit: 'Parar e excluir',
    },
    rename: { label: 'Nome da conversa', submit: 'Salvar' },
    delete: { label: 'Excluir esta conversa? Não será possível recuperá-la.', submit: 'Excluir' },
    open: {
      label: 'Abrir esta conversa interrompe a solicitação não concluída da conversa atual.',
      submit: 'Parar e abrir',
    },
  },
  sources: 'Fontes',
  sourceExcerpt: (title) => `Trecho de “${title}”`,
  attachments: 'Anexos',
  removeFile: (name) => `Remover ${name}`,
  dropFiles: 'Solte os arquivos para anexá-los',
  filesNotSaved: 'Este navegador não consegue salvar os anexos. Envie-os antes de sair desta página.',
  fileNotes: {
    tooMany: (name, { files }) =>
      `“${name}” não foi anexado. Uma mensagem pode ter ${count(files)} arquivos.`,
    textTooLong: (name, { textCharacters }) =>
      `“${name}” é longo demais. Os arquivos de uma mensagem podem ter ${count(textCharacters)} caracteres no total.`,
    imageTooLarge: (name, { imageMegabytes }) =>
      `“${name}” é grande demais. Uma imagem pode ter até ${megabytes(imageMegabytes)}.`,
    empty: (name) => `“${name}” está vazio.`,
    folder: (name) => `“${name}” é uma pasta. Anexe os arquivos que estão nela.`,
    svg: (name) => `“${name}” é um desenho SVG e não pode ser anexado.`,
    onlyText: (name) => `“${name}” é uma imagem. Aqui só é possível anexar arquivos de texto.`,
    onlyImages: (name) => `“${name}” não é uma imagem. Aqui só é possível anexar imagens.`,
    notText: (name) => `“${name}” não é texto simples. Salve-o como texto UTF-8 ou CSV e anexe essa cópia.`,
    badImage: (name) => `Não foi possível abrir “${name}” como imagem. Tente uma cópia em PNG ou JPEG.`,
    unreadable: (name) => `Não foi possível ler “${name}”. Tente anexá-lo novamente.`,
    guessedEncoding: (name, { encoding }) =>
      `“${name}” foi anexado e lido como ${encoding}. Se o texto aparecer errado, salve-o como UTF-8.`,
  },
});
