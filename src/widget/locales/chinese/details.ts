import type { details as english } from '../english/details.js';

export const details: typeof english = {
  itemNumber: (position) => `第 ${position} 项`,
  doneBy: (title) => `由“${title}”执行`,
  rawData: '原始数据',
  tool: '工具',
  input: '输入',
  plannedInput: '计划的输入',
  instruction: '指令',
  result: '结果',
  orType: '也可以在下方输入你的回答。',
  typeAnswer: '请在下方输入你的回答。',
  youAnswered: '你的回答：',
  notAnswered: '未回答。',
  reviewHint: '不需要的步骤可以取消勾选。',
  removalHint: '依赖未勾选步骤的其他步骤也不会执行。',
  detailsOf: (title) => `“${title}”的详情`,
  startPlan: '开始',
  changeForm: { label: '需要怎样修改？', submit: '提交修改意见' },
  leaveOut: (titles) => `不要执行：${titles.join('；')}。`,
  unknownOutcome: '此操作已开始，但没有记录到结果。再次执行前请先核实，以免重复。',
  resumeReasons: {
    old: '这个请求已搁置了一段时间。已完成的步骤不会重复执行。',
    imported: '这个请求导入时尚未完成。已完成的步骤不会重复执行。',
    orphaned: '运行这个请求的标签页已关闭，当前页面可能无法完成全部步骤。',
  },
};
