import type { Topic } from '../translation.js';
import { isolate, quote } from './quote.js';

export const details: Topic<'details'> = ({ count, plural, megabytes }) => ({
  summary: {
    done: 'ما تم حتى الآن',
    partlyDone: 'ما قد يكون تم جزئيًا',
    notDone: 'ما لم يتم',
    found: (title, gist) => `${title}: ${gist}`,
    failedCheck: 'لم تجتز هذه الإجابة المراجعة، فتعامل معها بحذر.',
  },

  itemNumber: (position) => `العنصر ${count(position)}`,
  doneBy: (title) => `نُفّذ بواسطة ${quote(title)}`,
  rawData: 'البيانات الخام',
  tool: 'الأداة',
  input: 'المدخلات',
  plannedInput: 'المدخلات المخطط لها',
  inputToCome: 'تُحدَّد أي مدخلات أخرى أثناء تنفيذ الخطة.',
  instruction: 'التعليمات',
  result: 'النتيجة',
  yourAnswer: 'إجابتك',
  orType: 'أو اكتب إجابتك أدناه.',
  typeAnswer: 'اكتب إجابتك أدناه.',
  youAnswered: 'كانت إجابتك:',
  notAnswered: 'لم تتم الإجابة.',
  reviewHint: 'ألغِ تحديد أي خطوة لا تريدها.',
  repeats: 'لكل عنصر',
  noSteps: 'تقتصر هذه الخطة على الحساب، ولا تستخدم أيًا من أدوات الموقع.',
  earlierCode: (version) => `الكود السابق، النسخة ${count(version)}`,
  detailsOf: (title) => `تفاصيل ${quote(title)}`,
  startPlan: 'بدء',
  changeForm: { label: 'ما الذي تريد تعديله؟', submit: 'إرسال التعديلات' },
  leaveOut: (titles) => `استبعد: ${titles.join('؛ ')}.`,
  unknownOutcome: 'بدأ تنفيذ هذا الإجراء، لكن نتيجته لم تُسجَّل. تحقّق قبل تنفيذه مرة أخرى، وإلا فقد يُنفَّذ مرتين.',
  imageNotes: {
    tiled: (name, parts) =>
      `الصورة ${quote(name)} طويلة جدًا، لذا أُرفقت في ${plural(parts, { two: 'جزأين', few: '# أجزاء', many: '# جزءًا', other: '# جزء' })}.`,
    shrunk: (name) =>
      `لزم تصغير الصورة ${quote(name)} كثيرًا، وقد لا يُقرأ النص الصغير فيها. إن كان ذلك مهمًا، فأرفق الجزء الذي تحتاج إليه فقط.`,
  },
  resumeReasons: {
    old: 'تُرك هذا الطلب غير مكتمل منذ مدة. لن تُنفَّذ الخطوات المكتملة مرة أخرى.',
    imported: 'استُورد هذا الطلب غير مكتمل. لن تُنفَّذ الخطوات المكتملة مرة أخرى.',
    orphaned: 'كان هذا الطلب قيد التنفيذ في مكان آخر ثم انقطع، وقد لا تتمكّن هذه الصفحة من تنفيذه كاملًا.',
  },

  news: {
    completed: 'وصلت إجابة طلب سابق',
    unfinished: 'لم يكتمل طلب سابق',
    asks: 'طلب سابق بانتظار إجابتك',
  },
  show: 'عرض',
  dismiss: 'إخفاء',
  andMore: (more) => (more === 1 ? 'وواحد آخر.' : `و${count(more)} غيرها.`),
  earlierWrites: 'ما سبق تنفيذه لنسخة سابقة من هذا الطلب:',
  earlierWritesDetail: 'لم يتم التراجع عن أي شيء. ستُسأل قبل تنفيذ أي شيء مرتين.',
  uncertainWrite: (title) => `${isolate(title)} (ربما نُفّذ)`,
  noHistory: 'ستظهر محادثاتك هنا.',
  historyUnreachable: 'ستظهر محادثاتك عند عودة الاتصال بالموقع.',
  showOlder: 'عرض الأقدم',
  renameChat: (title) => `إعادة تسمية ${quote(title)}`,
  deleteChat: (title) => `حذف ${quote(title)}`,
  chatDeleted: 'حُذفت المحادثة.',
  chatActivity: {
    visitor: 'بانتظار إجابتك',
    approver: 'بانتظار الموافقة',
    working: 'غير مكتملة',
    cancelling: 'جارٍ سحب طلب',
  },
  unclaimedChats: 'محفوظة في هذا المتصفح دون اسم مستخدم',
  unclaimedChat: 'محادثة سابقة',
  historyForms: {
    claim: {
      label: 'قد تخصّ هذه المحادثة شخصًا آخر. لا تضفها إلى محادثاتك إلا إذا كانت لك.',
      submit: 'إنها لي',
    },
    withdraw: {
      label: 'يوجد هنا طلب بانتظار موافقة شخص آخر. هل تريد سحبه وحذف هذه المحادثة؟ لن تتمكّن من استعادتها.',
      submit: 'سحب وحذف',
    },
    stop: {
      label: 'يوجد هنا طلب غير مكتمل. هل تريد إيقافه وحذف هذه المحادثة؟ لن تتمكّن من استعادتها.',
      submit: 'إيقاف وحذف',
    },
    rename: { label: 'اسم المحادثة', submit: 'حفظ' },
    delete: { label: 'هل تريد حذف هذه المحادثة؟ لن تتمكّن من استعادتها.', submit: 'حذف' },
    open: { label: 'فتح هذه المحادثة يوقف الطلب غير المكتمل في محادثتك الحالية.', submit: 'إيقاف وفتح' },
  },
  sources: 'المصادر',
  sourceExcerpt: (title) => `مقتطف من ${quote(title)}`,
  attachments: 'المرفقات',
  removeFile: (name) => `إزالة ${isolate(name)}`,
  dropFiles: 'أفلت الملفات لإرفاقها',
  filesNotSaved: 'لا يستطيع هذا المتصفح حفظ المرفقات. أرسلها قبل مغادرة هذه الصفحة.',
  fileNotes: {
    tooMany: (name, { files }) =>
      `لم يُرفق الملف ${quote(name)}. أقصى عدد للملفات في الرسالة: ${count(files)}.`,
    textTooLong: (name, { textCharacters }) =>
      `الملف ${quote(name)} طويل جدًا. أقصى مجموع للأحرف في ملفات الرسالة: ${count(textCharacters)}.`,
    imageTooLarge: (name, { imageMegabytes }) =>
      `الصورة ${quote(name)} كبيرة جدًا. أقصى حجم للصورة: ${megabytes(imageMegabytes)}.`,
    empty: (name) => `الملف ${quote(name)} فارغ.`,
    folder: (name) => `${quote(name)} مجلد. أرفق الملفات التي بداخله.`,
    svg: (name) => `الملف ${quote(name)} رسم بصيغة SVG، ولا يمكن إرفاقه.`,
    onlyText: (name) => `الملف ${quote(name)} صورة. لا يمكن هنا إرفاق سوى الملفات النصية.`,
    onlyImages: (name) => `الملف ${quote(name)} ليس صورة. لا يمكن هنا إرفاق سوى الصور.`,
    notText: (name) => `الملف ${quote(name)} ليس نصًا عاديًا. احفظه نصًا بترميز UTF-8 أو بصيغة CSV ثم أرفقه.`,
    badImage: (name) => `تعذّر فتح الصورة ${quote(name)}. جرّب نسخة بصيغة PNG أو JPEG.`,
    unreadable: (name) => `تعذّرت قراءة الملف ${quote(name)}. حاول إرفاقه مجددًا.`,
    guessedEncoding: (name, { encoding }) =>
      `أُرفق الملف ${quote(name)} وقُرئ بترميز ${isolate(encoding)}. إذا ظهرت كلماته مشوّهة، فاحفظه بترميز UTF-8.`,
  },
});
