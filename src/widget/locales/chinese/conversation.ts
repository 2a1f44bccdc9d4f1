import type { conversation as english } from '../english/conversation.js';

const count = (number: number) => number.toLocaleString('zh-CN');

export const conversation: typeof english = {
  placeholder: '有什么想问的…',
  welcome: '有什么可以帮你？',
  welcomeDetail: '提个问题，或交给我一项任务。每一步的进展你都能看到。',
  newChat: '新对话',
  conversation: '对话',
  message: '消息',
  send: '发送',
  stop: '停止',
  retry: '重试',
  latest: '回到最新',
  youSaid: '你说：',
  otherAgent: (title: string) => `另一个智能体请求：${title}`,
  continue: '继续',
  copy: '复制',
  copied: '已复制',
  copyFailed: '复制失败',
  news: {
    completed: '之前的请求已有回答',
    unfinished: '之前的请求未能完成',
    asks: '之前的请求需要你回复',
  },
  aboutEarlier: (input) => `关于你之前的请求“${input.slice(0, 100)}”：`,

  working: '正在处理…',
  thinking: '正在思考…',
  checking: '正在核对回答…',
  cost(amount, currency) {
    const digits =
      amount > 0 && amount < 0.1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 2 };
    return /^[a-z]{3}$/i.test(currency)
      ? `费用：${amount.toLocaleString('zh-CN', { style: 'currency', currency, ...digits })}`
      : `费用：${amount.toLocaleString('zh-CN', digits)} ${currency}`;
  },
  queued: '已排队，当前请求结束后开始。',
  offline: '网络已断开，恢复连接后会自动继续。',
  retrying: (seconds) => (seconds > 0 ? `${seconds} 秒后重试…` : '正在重试…'),

  answerPlaceholder: '输入你的回复…',
  stopped: {
    stopped_by_user: '你已停止此请求。',
    superseded: '已搁置，改为处理你的下一条消息。',
    withdrawn: '另一个智能体已撤回此请求。',
    discarded: '你已放弃此请求。',
    other: '此请求已停止。',
  },
  limited: '此请求尚未完成就达到了上限。',

  cancel: '取消',
  andMore: (more) => `另有 ${count(more)} 项。`,
  copyMessage: '复制消息',
  copyAnswer: '复制回答',
  goodAnswer: '回答有帮助',
  badAnswer: '回答没帮助',
  regenerate: '重新生成',
  edit: '编辑消息',
  editField: '修改后的内容',
  editEffect: (later) =>
    `这会替换原回答${later ? `及之后的 ${count(later)} 条消息` : ''}，已执行的操作不会撤销。`,
  resend: '重新发送',
  earlierWrites: '此请求的先前版本已执行以下操作：',
  earlierWritesDetail: '这些操作并未撤销。如需重复执行，会先征求你的同意。',
  mayHaveHappened: (title) => `${title}（可能已执行）`,

  history: '历史对话',
  noHistory: '你的对话会显示在这里。',
  historyFailed: '历史对话加载失败。请检查网络后刷新页面。',
  showOlder: '显示更早的对话',
  renameChat: (title) => `重命名“${title}”`,
  deleteChat: (title) => `删除“${title}”`,
  chatDeleted: '对话已删除。',
  historyForms: {
    rename: { question: '对话名称', confirm: '保存' },
    delete: { question: '要删除这段对话吗？删除后无法恢复。', confirm: '删除' },
    open: { question: '打开后，当前对话中未完成的请求会被停止。', confirm: '停止并打开' },
  },

  attach: '添加附件',
  attachments: '附件',
  attached: (names) => `已添加：${names.join('、')}`,
  removeFile: (name) => `移除 ${name}`,
  readingFiles: '正在读取文件…',
  dropFiles: '松开即可添加附件',
  filesNotSaved: '此浏览器无法保存附件，请在离开页面前发送。',
  fileLimits(kinds, { files, imageMegabytes, textCharacters }) {
    const images = kinds.includes('image') && `每张图片不超过 ${imageMegabytes} MB`;
    const text = kinds.includes('text') && `文本合计不超过 ${count(textCharacters)} 个字符`;
    return `最多 ${files} 个文件：${[images, text].filter(Boolean).join('，')}。`;
  },
  fileNotes: {
    tooMany: (name, { files }) => `未添加“${name}”：每条消息最多 ${files} 个文件。`,
    textTooLong: (name, { textCharacters }) =>
      `“${name}”太长了：每条消息的附件合计不能超过 ${count(textCharacters)} 个字符。`,
    imageTooLarge: (name, { imageMegabytes }) => `“${name}”太大了：每张图片不能超过 ${imageMegabytes} MB。`,
    empty: (name) => `“${name}”是空文件。`,
    folder: (name) => `“${name}”是文件夹，请添加其中的文件。`,
    svg: (name) => `“${name}”是 SVG 图形，无法添加。`,
    onlyText: (name) => `“${name}”是图片，这里只能添加文本文件。`,
    onlyImages: (name) => `“${name}”不是图片，这里只能添加图片。`,
    notText: (name) => `“${name}”不是纯文本，请另存为 UTF-8 文本或 CSV 后再添加。`,
    badImage: (name) => `无法打开图片“${name}”，请改用 PNG 或 JPEG 格式。`,
    unreadable: (name) => `无法读取“${name}”，请重新添加。`,
    guessedEncoding: (name, { encoding }) =>
      `已按 ${encoding} 编码添加“${name}”。如出现乱码，请另存为 UTF-8。`,
  },
};
