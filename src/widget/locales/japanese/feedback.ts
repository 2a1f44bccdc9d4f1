import type { Topic } from '../translation.js';

export const feedback: Topic<'feedback'> = ({ count }) => ({
  comment: {
    label: 'どこに問題がありましたか？（任意）',
    submit: 'コメントを送信',
    skip: '送信しない',
    sent: 'ありがとうございます。コメントを送信しました。',
  },
  report: {
    label: 'どのような問題がありましたか？（任意）',
    labelAgain: 'このチャットは報告済みです。追加する内容はありますか？',
    submit: '報告を送信',
    sent: 'ありがとうございます。報告を送信しました。',
  },
  readers:
    'このサイトの担当者は、ここに書いた内容とチャット全体を読むことができます。コメントはアシスタントには伝わりません。',
  sending: '送信中…',
  passedOn: 'ありがとうございます。サイトに伝えました。',
  tooLong: (most) => `長すぎます。${count(most)} 文字以内にしてください。`,
  notSent: {
    sync_unreachable:
      'サイトに接続できないため、送信されませんでした。接続が回復してから再試行してください。',
    session_full:
      'チャットが上限に達しているため、送信されませんでした。新しいチャットから報告してください。',
    user_storage_full:
      '保存容量がいっぱいのため、送信されませんでした。履歴からチャットを削除して再試行してください。',
    other: '送信されませんでした。しばらくしてから再試行してください。',
  },
});
