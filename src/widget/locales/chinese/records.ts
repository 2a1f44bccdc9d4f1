import type { records as english } from '../english/records.js';
import { count } from '../english/shell.js';

export const records: typeof english = {
  news: {
    completed: '之前的请求已有回答',
    unfinished: '之前的请求未能完成',
    asks: '之前的请求需要你回复',
  },
  show: '查看',
  dismiss: '忽略',
  andMore: (more) => `另有 ${count(more)} 项。`,
  earlierWrites: '此请求的先前版本已执行以下操作：',
  earlierWritesDetail: '这些操作并未撤销。如需重复执行，会先征求你的同意。',
  uncertainWrite: (title) => `${title}（可能已执行）`,
  noHistory: '你的对话会显示在这里。',
  showOlder: '显示更早的对话',
  renameChat: (title) => `重命名“${title}”`,
  deleteChat: (title) => `删除“${title}”`,
  chatDeleted: '对话已删除。',
  chatActivity: {
    visitor: '需要你回复',
    approver: '等待审批',
    working: '尚未完成',
    cancelling: '正在撤回请求',
  },
  unclaimedChats: '此浏览器中未标明用户的对话',
  unclaimedChat: '较早的对话',
  historyForms: {
    claim: { label: '这段对话可能属于其他人。请确认是你的，再添加到你的对话中。', submit: '是我的' },
    withdraw: {
      label: '这里有一项请求正在等待审批。要撤回它并删除这段对话吗？删除后无法恢复。',
      submit: '撤回并删除',
    },
    stop: {
      label: '这里有一项请求尚未完成。要停止它并删除这段对话吗？删除后无法恢复。',
      submit: '停止并删除',
    },
    rename: { label: '对话名称', submit: '保存' },
    delete: { label: '要删除这段对话吗？删除后无法恢复。', submit: '删除' },
    open: { label: '打开后，当前对话中未完成的请求会被停止。', submit: '停止并打开' },
  },
  sources: '参考来源',
  sourceExcerpt: (title) => `“${title}”的摘录`,
  attachments: '附件',
  removeFile: (name) => `移除 ${name}`,
  dropFiles: '松开即可添加附件',
  filesNotSaved: '此浏览器无法保存附件，请在离开页面前发送。',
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
