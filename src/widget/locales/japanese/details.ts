import type { Topic } from '../translation.js';

export const details: Topic<'details'> = ({ count, megabytes }) => ({
  summary: {
    done: 'ここまでに完了',
    partlyDone: '一部実行された可能性あり',
    notDone: '未完了',
    found: (title, gist) => `${title}：${gist}`,
    failedCheck: 'この回答はレビューに合格していません。内容に注意してください。',
  },

  itemNumber: (position) => `項目${count(position)}`,
  doneBy: (title) => `「${title}」が実行`,
  rawData: '生データ',
  tool: 'ツール',
  input: '入力',
  plannedInput: '予定の入力',
  inputToCome: 'その他の入力は計画の実行中に決まります。',
  instruction: '指示',
  result: '結果',
  yourAnswer: 'あなたの回答',
  orType: '下の欄に自由に入力することもできます。',
  typeAnswer: '下の欄に回答を入力してください。',
  youAnswered: 'あなたの回答：',
  notAnswered: '未回答です。',
  reviewHint: '不要なステップはチェックを外してください。',
  repeats: '項目ごとに実行',
  noSteps: 'この計画は計算のみを行い、サイトのツールは使いません。',
  earlierCode: (version) => `以前のコード（第${count(version)}版）`,
  detailsOf: (title) => `「${title}」の詳細`,
  startPlan: '開始',
  changeForm: { label: 'どこを変更しますか？', submit: '変更内容を送信' },
  leaveOut: (titles) => `除外するステップ：${titles.join('、')}。`,
  unknownOutcome:
    'この操作は開始されましたが、結果が記録されていません。二重に実行されるおそれがあるため、もう一度実行する前に確認してください。',
  imageNotes: {
    tiled: (name, parts) => `「${name}」は非常に長いため、${count(parts)}枚に分けて添付しました。`,
    shrunk: (name) =>
      `「${name}」を大幅に縮小したため、小さな文字が読めない場合があります。その場合は必要な部分だけを添付してください。`,
  },
  resumeReasons: {
    old: 'この依頼はしばらく前から未完了のままです。完了したステップは再実行されません。',
    imported: 'この依頼は未完了のままインポートされました。完了したステップは再実行されません。',
    orphaned: 'この依頼は別の場所で実行中に中断されました。このページでは一部を実行できない場合があります。',
  },

  news: {
    completed: '以前の依頼に回答が届きました',
    unfinished: '以前の依頼は完了しませんでした',
    asks: '以前の依頼にあなたの回答が必要です',
  },
  show: '表示',
  dismiss: '閉じる',
  andMore: (more) => `ほか${count(more)}件。`,
  earlierWrites: '編集前の依頼ですでに実行された操作：',
  earlierWritesDetail: 'いずれも元に戻されていません。同じ操作を再び実行する前に確認します。',
  uncertainWrite: (title) => `${title}（実行された可能性あり）`,
  noHistory: 'チャットの履歴がここに表示されます。',
  historyUnreachable: 'サイトへの接続が回復すると、チャットが表示されます。',
  showOlder: 'さらに前を表示',
  renameChat: (title) => `「${title}」の名前を変更`,
  deleteChat: (title) => `「${title}」を削除`,
  chatDeleted: 'チャットを削除しました。',
  chatActivity: {
    visitor: '回答が必要です',
    approver: '承認待ち',
    working: '未完了',
    cancelling: '依頼を取り下げ中',
  },
  unclaimedChats: 'このブラウザーにユーザー名なしで保存されたチャット',
  unclaimedChat: '以前のチャット',
  historyForms: {
    claim: {
      label: '別の人のチャットかもしれません。ご自身のものである場合のみ追加してください。',
      submit: '自分のものです',
    },
    withdraw: {
      label: '承認待ちの依頼があります。取り下げて、このチャットを削除しますか？削除すると復元できません。',
      submit: '取り下げて削除',
    },
    stop: {
      label: '未完了の依頼があります。停止して、このチャットを削除しますか？削除すると復元できません。',
      submit: '停止して削除',
    },
    rename: { label: 'チャット名', submit: '保存' },
    delete: { label: 'このチャットを削除しますか？削除すると復元できません。', submit: '削除' },
    open: { label: '開くと、現在のチャットの未完了の依頼は停止します。', submit: '停止して開く' },
  },
  sources: '出典',
  sourceExcerpt: (title) => `「${title}」からの抜粋`,
  attachments: '添付ファイル',
  removeFile: (name) => `「${name}」の添付を解除`,
  dropFiles: 'ファイルをドロップして添付',
  filesNotSaved: 'このブラウザーでは添付ファイルを保存できません。ページを離れる前に送信してください。',
  fileNotes: {
    tooMany: (name, { files }) =>
      `「${name}」は添付されませんでした。1件のメッセージに添付できるファイルは${count(files)}件までです。`,
    textTooLong: (name, { textCharacters }) =>
      `「${name}」は長すぎます。1件のメッセージのファイルは合計${count(textCharacters)}文字までです。`,
    imageTooLarge: (name, { imageMegabytes }) =>
      `「${name}」は大きすぎます。画像は1枚${megabytes(imageMegabytes)}までです。`,
    empty: (name) => `「${name}」は空です。`,
    folder: (name) => `「${name}」はフォルダーです。中のファイルを添付してください。`,
    svg: (name) => `「${name}」はSVG画像のため添付できません。`,
    onlyText: (name) => `「${name}」は画像です。ここではテキストファイルのみ添付できます。`,
    onlyImages: (name) => `「${name}」は画像ではありません。ここでは画像のみ添付できます。`,
    notText: (name) =>
      `「${name}」はプレーンテキストではありません。UTF-8のテキストまたはCSVで保存してから添付してください。`,
    badImage: (name) => `「${name}」を画像として開けませんでした。PNGまたはJPEGに変換してお試しください。`,
    unreadable: (name) => `「${name}」を読み取れませんでした。もう一度添付してください。`,
    guessedEncoding: (name, { encoding }) =>
      `「${name}」を${encoding}として読み込み、添付しました。文字化けする場合はUTF-8で保存してください。`,
  },
});
