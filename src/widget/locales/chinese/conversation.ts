import type { conversation as english } from '../english/conversation.js';
import { count } from '../english/shell.js';

export const conversation: typeof english = {
  newChat: '新对话',
  jumpToLatest: '回到最新',
  youSaid: '你说：',
  otherAgent: (title: string) => `另一个智能体请求：${title}`,
  continue: '继续',
  copy: '复制',
  copied: '已复制',
  copyFailed: '复制失败',
  aboutEarlier: (input) => `关于你之前的请求“${input}”：`,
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

  back: '返回',
  cautionPrefix: '注意：',
  newChatStops: {
    approval: '这里有一项请求正在等待审批，新建对话会将其撤回。',
    request: '这里有一项请求尚未完成，新建对话会在所有标签页中将其停止。',
  },
  stopAndStartNew: '停止并新建',
  otherChatWaits: { visitor: '另一段对话需要你回复。', approver: '另一段对话正在等待审批。' },
  openOtherChat: '打开',

  errors: {
    network_error: '无法连接到助手，请检查网络。',
    stream_interrupted: '回答尚未完成，连接已中断。',
    stream_stalled: '助手已停止响应。',
    unauthorized: '请先登录再使用助手。',
    other: '出了点问题。',
  },
  notices: {
    storage_unavailable: '此浏览器未保存对话，离开页面后对话将会丢失。',
    session_deleted: '该对话已被删除。',
    user_unverified: '正在等待网站响应，在此之前不会执行任何操作。',
    history_not_moved: '部分较早的对话未能加载。它们仍被保留，请刷新页面重试。',
    cancel_pending: '该对话的请求暂时无法撤回，因此未被删除。请稍后重试。',
  },
};
