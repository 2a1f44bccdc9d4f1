import type { shell as english } from '../english/shell.js';

export const shell: typeof english = {
  heading: '助手',
  openPanel: (heading) => `打开${heading}`,
  close: '关闭',
  back: '返回',
  cautionPrefix: '注意：',
  newChatStops: {
    approval: '这里有一项请求正在等待审批，新建对话会将其撤回。',
    request: '这里有一项请求尚未完成，新建对话会在所有标签页中将其停止。',
  },
  stopAndStartNew: '停止并新建',
  otherChatWaits: { visitor: '另一段对话需要你回复。', approver: '另一段对话正在等待审批。' },
  openOtherChat: '打开',

  loadFailed: '部分内容加载失败。请检查网络后重试，或刷新页面。',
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
