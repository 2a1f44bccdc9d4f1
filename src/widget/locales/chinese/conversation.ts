import type { conversation as english } from '../english/conversation.js';

export const count = (number: number) => number.toLocaleString('zh-CN');

export const conversation: typeof english = {
  placeholder: '有什么想问的…',
  welcome: '有什么可以帮你？',
  welcomeDetail: '提个问题，或交给我一项任务。每一步的进展你都能看到。',
  newChat: '新对话',
  conversation: '对话',
  messageField: '消息',
  send: '发送',
  stop: '停止',
  retry: '重试',
  jumpToLatest: '回到最新',
  youSaid: '你说：',
  otherAgent: (title: string) => `另一个智能体请求：${title}`,
  continue: '继续',
  copy: '复制',
  copied: '已复制',
  copyFailed: '复制失败',
  aboutEarlier: (input) => `关于你之前的请求“${input}”：`,

  working: '正在处理…',
  thinking: '正在思考…',
  modelSilent: '仍在等待助手响应…',
  checking: '正在核对回答…',
  cost: (amount) => `费用：${amount}`,
  queued: '已排队，当前请求结束后开始。',
  offline: '网络已断开，恢复连接后会自动继续。',
  retrying: (seconds) => (seconds > 0 ? `${seconds} 秒后重试…` : '正在重试…'),

  answerPlaceholder: '输入你的回复…',
  stopReasons: {
    stopped_by_user: '你已停止此请求。',
    superseded: '已搁置，改为处理你的下一条消息。',
    withdrawn: '另一个智能体已撤回此请求。',
    discarded: '你已放弃此请求。',
    other: '此请求已停止。',
  },
  limited: '此请求尚未完成就达到了上限。',
  answerCut: '此回答被截断，末尾的文字或数字可能不完整。',
  cutHere: '回答在此处中断，下文为续写内容。',
  filesShortened: (names) =>
    `助手未能完整读取${names.map((name) => `“${name}”`).join('、')}，回答可能有所遗漏。`,

  cancel: '取消',
  copyMessage: '复制消息',
  copyAnswer: '复制回答',
  goodAnswer: '回答有帮助',
  badAnswer: '回答没帮助',
  regenerate: '重新生成',
  editMessage: '编辑消息',
  editForm: {
    label: '修改后的内容',
    effect: (later) =>
      `这会替换原回答${later ? `及之后的 ${count(later)} 条消息` : ''}，已执行的操作不会撤销。`,
    submit: '重新发送',
  },

  history: '历史对话',

  attach: '添加附件',
  attached: (names) => `已添加：${names.join('、')}`,
  readingFiles: '正在读取文件…',
  fileLimits(kinds, { files, imageMegabytes, textCharacters }) {
    const images = kinds.includes('image') && `每张图片不超过 ${imageMegabytes} MB`;
    const text = kinds.includes('text') && `文本合计不超过 ${count(textCharacters)} 个字符`;
    return `最多 ${files} 个文件：${[images, text].filter(Boolean).join('，')}。`;
  },
};
