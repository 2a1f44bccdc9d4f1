import type { shell as english } from '../english/shell.js';
import { count } from '../english/shell.js';

export const shell: typeof english = {
  heading: '助手',
  openPanel: (heading) => `打开${heading}`,
  close: '关闭',
  loadFailed: '部分内容加载失败。请检查网络后重试，或刷新页面。',
  retry: '重试',
  placeholder: '有什么想问的…',
  welcome: '有什么可以帮你？',
  welcomeDetail: '提个问题，或交给我一项任务。每一步的进展你都能看到。',
  conversation: '对话',
  messageField: '消息',
  send: '发送',
  stop: '停止',
  working: '正在处理…',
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
