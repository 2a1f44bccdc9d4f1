import type { Topic } from '../translation.js';

export const details: Topic<'details'> = ({ count, megabytes }) => ({
  summary: {
    done: '지금까지 완료',
    partlyDone: '일부 실행되었을 수 있음',
    notDone: '미완료',
    found: (title, gist) => `${title}: ${gist}`,
    failedCheck: '이 답변은 검토를 통과하지 못했으니 주의해서 참고하세요.',
  },

  itemNumber: (position) => `항목 ${count(position)}`,
  doneBy: (title) => `“${title}”에서 실행`,
  rawData: '원본 데이터',
  tool: '도구',
  input: '입력',
  plannedInput: '예정된 입력',
  inputToCome: '나머지 입력은 계획을 실행하면서 정해집니다.',
  instruction: '지시',
  result: '결과',
  yourAnswer: '내 답변',
  orType: '또는 아래에 직접 답변을 입력하세요.',
  typeAnswer: '아래에 답변을 입력하세요.',
  youAnswered: '내 답변:',
  notAnswered: '답변하지 않았습니다.',
  reviewHint: '원하지 않는 단계는 선택을 해제하세요.',
  repeats: '항목마다 실행',
  noSteps: '이 계획은 계산만 하며 사이트의 도구는 사용하지 않습니다.',
  earlierCode: (version) => `이전 코드(버전 ${count(version)})`,
  detailsOf: (title) => `“${title}” 세부 정보`,
  startPlan: '시작',
  changeForm: { label: '무엇을 변경할까요?', submit: '변경 요청 보내기' },
  leaveOut: (titles) => `제외할 단계: ${titles.join('; ')}.`,
  unknownOutcome:
    '이 작업은 시작되었지만 결과가 기록되지 않았습니다. 두 번 실행될 수 있으니 다시 실행하기 전에 확인하세요.',
  imageNotes: {
    tiled: (name, parts) => `“${name}” 이미지가 매우 길어 ${count(parts)}장으로 나누어 첨부했습니다.`,
    shrunk: (name) =>
      `“${name}” 이미지를 크게 축소하여 작은 글자가 보이지 않을 수 있습니다. 중요한 내용이라면 필요한 부분만 첨부하세요.`,
  },
  resumeReasons: {
    old: '얼마 전에 완료되지 않은 채 남은 요청입니다. 완료된 단계는 다시 실행되지 않습니다.',
    imported: '완료되지 않은 상태로 가져온 요청입니다. 완료된 단계는 다시 실행되지 않습니다.',
    orphaned:
      '이 요청은 다른 곳에서 실행되다가 중단되었습니다. 이 페이지에서는 일부를 실행하지 못할 수 있습니다.',
  },

  news: {
    completed: '이전 요청에 답변이 도착했습니다',
    unfinished: '이전 요청이 완료되지 않았습니다',
    asks: '이전 요청에 답변이 필요합니다',
  },
  show: '보기',
  dismiss: '닫기',
  andMore: (more) => `외 ${count(more)}건.`,
  earlierWrites: '수정 전 요청에서 이미 실행된 작업:',
  earlierWritesDetail: '되돌린 작업은 없습니다. 같은 작업을 다시 실행하기 전에 확인을 요청합니다.',
  uncertainWrite: (title) => `${title} (실행되었을 수 있음)`,
  noHistory: '대화가 여기에 표시됩니다.',
  historyUnreachable: '사이트에 다시 연결되면 대화가 표시됩니다.',
  showOlder: '이전 대화 더 보기',
  renameChat: (title) => `“${title}” 이름 바꾸기`,
  deleteChat: (title) => `“${title}” 삭제`,
  chatDeleted: '대화를 삭제했습니다.',
  chatActivity: {
    visitor: '답변 필요',
    approver: '승인 대기 중',
    working: '미완료',
    cancelling: '요청 철회 중',
  },
  unclaimedChats: '이 브라우저에 사용자 이름 없이 저장된 대화',
  unclaimedChat: '이전 대화',
  historyForms: {
    claim: {
      label: '다른 사람의 대화일 수 있습니다. 본인의 대화인 경우에만 추가하세요.',
      submit: '내 대화입니다',
    },
    withdraw: {
      label:
        '승인을 기다리는 요청이 있습니다. 요청을 철회하고 이 대화를 삭제할까요? 삭제하면 복구할 수 없습니다.',
      submit: '철회하고 삭제',
    },
    stop: {
      label:
        '완료되지 않은 요청이 있습니다. 요청을 중지하고 이 대화를 삭제할까요? 삭제하면 복구할 수 없습니다.',
      submit: '중지하고 삭제',
    },
    rename: { label: '대화 이름', submit: '저장' },
    delete: { label: '이 대화를 삭제할까요? 삭제하면 복구할 수 없습니다.', submit: '삭제' },
    open: { label: '이 대화를 열면 현재 대화의 완료되지 않은 요청이 중지됩니다.', submit: '중지하고 열기' },
  },
  sources: '출처',
  sourceExcerpt: (title) => `“${title}”에서 발췌`,
  attachments: '첨부 파일',
  removeFile: (name) => `${name} 제거`,
  dropFiles: '파일을 놓아 첨부하세요',
  filesNotSaved: '이 브라우저는 첨부 파일을 저장할 수 없습니다. 페이지를 떠나기 전에 보내세요.',
  fileNotes: {
    tooMany: (name, { files }) =>
      `“${name}” 파일은 첨부되지 않았습니다. 메시지 하나에 ${count(files)}개까지 첨부할 수 있습니다.`,
    textTooLong: (name, { textCharacters }) =>
      `“${name}” 파일이 너무 깁니다. 메시지 하나의 파일은 총 ${count(textCharacters)}자까지 가능합니다.`,
    imageTooLarge: (name, { imageMegabytes }) =>
      `“${name}” 파일이 너무 큽니다. 이미지는 ${megabytes(imageMegabytes)}까지 가능합니다.`,
    empty: (name) => `“${name}” 파일이 비어 있습니다.`,
    folder: (name) => `“${name}” 항목은 폴더입니다. 폴더 안의 파일을 첨부하세요.`,
    svg: (name) => `“${name}” 파일은 SVG 그림이어서 첨부할 수 없습니다.`,
    onlyText: (name) => `“${name}” 파일은 이미지입니다. 여기에는 텍스트 파일만 첨부할 수 있습니다.`,
    onlyImages: (name) => `“${name}” 파일은 이미지가 아닙니다. 여기에는 이미지만 첨부할 수 있습니다.`,
    notText: (name) => `“${name}” 파일은 일반 텍스트가 아닙니다. UTF-8 텍스트나 CSV로 저장한 후 첨부하세요.`,
    badImage: (name) => `“${name}” 파일을 이미지로 열지 못했습니다. PNG나 JPEG로 변환해 보세요.`,
    unreadable: (name) => `“${name}” 파일을 읽지 못했습니다. 다시 첨부해 보세요.`,
    guessedEncoding: (name, { encoding }) =>
      `“${name}” 파일을 ${encoding} 인코딩으로 읽어 첨부했습니다. 글자가 깨지면 UTF-8로 저장하세요.`,
  },
});
