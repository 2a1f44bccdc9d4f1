import type { Topic } from '../translation.js';

export const feedback: Topic<'feedback'> = ({ count }) => ({
  comment: {
    label: '어떤 점이 잘못되었나요? (선택)',
    submit: '의견 보내기',
    skip: '괜찮습니다',
    sent: '감사합니다. 의견을 보냈습니다.',
  },
  report: {
    label: '어떤 문제가 있었나요? (선택)',
    labelAgain: '이미 신고한 대화입니다. 덧붙일 내용이 있나요?',
    submit: '신고 보내기',
    sent: '감사합니다. 신고를 보냈습니다.',
  },
  readers:
    '이 사이트의 담당자는 여기에 쓴 내용과 대화 전체를 읽을 수 있습니다. 어시스턴트는 의견을 보지 않습니다.',
  sending: '보내는 중…',
  passedOn: '감사합니다. 사이트에 전달했습니다.',
  held: '사이트에 연결할 수 없어 아직 보내지 못했습니다. 연결되면 전송됩니다. 이 페이지를 열어 두세요.',
  tooLong: (most) => `너무 깁니다. ${count(most)}자 이내로 줄이세요.`,
  notSent: {
    session_full: '대화가 가득 차서 보내지 못했습니다. 새 대화를 시작해 신고하세요.',
    user_storage_full:
      '저장 공간이 가득 차서 보내지 못했습니다. 대화 기록에서 대화를 삭제한 후 다시 시도하세요.',
    other: '보내지 못했습니다. 잠시 후 다시 시도하세요.',
  },
});
