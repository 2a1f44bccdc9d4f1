import type { shell as english } from '../english/shell.js';

export const shell: typeof english = {
  heading: '助手',
  openPanel: (heading) => `打开${heading}`,
  close: '关闭',
  back: '返回',
  cautionPrefix: '注意：',

  loadFailed: '部分内容加载失败。请检查网络后重试，或刷新页面。',
  errors: {
    network_error: '无法连接到助手，请检查网络。',
    stream_interrupted: '回答尚未完成，连接已中断。',
    stream_stalled: '助手已停止响应。',
    other: '出了点问题。',
  },
  notices: {
    storage_unavailable: '此浏览器未保存对话，离开页面后对话将会丢失。',
    session_deleted: '该对话已被删除。',
  },
};
