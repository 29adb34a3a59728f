// The page's own Vietnamese wording.

export const WORDS = {
  name: "Dược thư",
  views: "Chức năng",
  chat: "Hỏi đáp",
  reader: "Chuyên luận",
  review: "Rà đơn",
  demo: "Bản minh họa, không dùng để điều trị.",
  demoMore: " Nội dung không phải nguyên văn Dược thư Quốc gia.",
  theme: "Đổi nền sáng hoặc tối",
  close: "Đóng",
  retry: "Thử lại",
  loading: "Đang tải…",
  copied: "Đã sao chép",
  notCopied: "Trình duyệt không cho sao chép",

  signIn: "Đăng nhập",
  signOut: "Đăng xuất",
  signInLead: "Dùng tài khoản do đơn vị của bạn cấp để tra cứu.",
  signInFailed: "Chưa đăng nhập được. Hãy thử lại.",
  signInExpired: "Phiên đăng nhập đã hết hạn. Hãy đăng nhập lại để tiếp tục.",

  welcome: "Bạn cần tra thuốc nào?",
  welcomeLead: "Hỏi như hỏi đồng nghiệp, có dấu hay không dấu. Mỗi câu trả lời đều dẫn tới đúng đoạn và trang sách.",
  examples: "Câu hỏi mẫu",
  conversation: "Cuộc tra cứu",
  question: "Câu hỏi",
  questionHint: "Hỏi về liều, tương tác, thận trọng…",
  send: "Gửi",
  newLookup: "Tra cứu mới",
  quickReplies: "Trả lời nhanh",
  stillWaiting: "Câu hỏi trước chưa có trả lời.",
  copyAnswer: "Sao chép",
  callEmergency: "Gọi 115",
  suggestions: "Gợi ý tên thuốc",
  generic: "hoạt chất",
  brand: "biệt dược",

  patient: "Người bệnh",
  noPatient: "Chưa có người bệnh",
  dialysis: "lọc máu",

  sources: "Nguồn",
  bookWords: "Nguyên văn sách",
  demoWords: "Trích bản minh họa",
  listWords: "Trích danh mục tương tác",
  modelWords: "AI diễn đạt, đã đối chiếu với sách",
  codeWords: "Phép tính",
  warning: "Cảnh báo",
  hospitalNotice: "Thông báo của bệnh viện",
  mended: "Đã được đơn vị vận hành hiệu đính",
  heldBack: "Đoạn này không đọc được chắc chắn. Hãy đối chiếu bản in.",
  asText: "Văn bản",
  asPrinted: "Trang in",
  citedPassage: "Đoạn được trích dẫn",
  openMonograph: "Mở chuyên luận",
  sectionUnavailable: "Chưa tải được phần còn lại của mục này.",
  bookChanged: "Dữ liệu sách đã được cập nhật sau câu trả lời này. Hãy hỏi lại để xem bản mới.",
  cropAlt: "Ảnh chụp đoạn cần đối chiếu trong bản in",
  zoom: "Phóng to hoặc thu nhỏ trang in",
  noImage: "Máy chủ không có ảnh này.",

  findMonograph: "Tìm chuyên luận",
  findHint: "Tên hoạt chất hoặc biệt dược",
  noName: "Không có tên này trong các chuyên luận đã nạp.",
  pickName: "Hãy chọn một tên trong danh sách gợi ý.",
  noMonograph: "Không có chuyên luận này trong dữ liệu đã nạp.",
  readerLead: "Gõ vài chữ đầu của tên thuốc để đọc toàn bộ chuyên luận.",
  recent: "Vừa xem",
  index: "Các mục",
  copyLink: "Sao chép liên kết",

  reviewTitle: "Rà soát đơn thuốc",
  prescription: "Đơn thuốc",
  prescriptionHint: "Dán đơn vào đây, mỗi thuốc một dòng, kèm hàm lượng và cách dùng",
  patientOptional: "Người bệnh (nếu có)",
  patientAsTyped: "Thông tin người bệnh đã nhập",
  patientHint: "Tuổi, cân nặng, creatinin, dị ứng, bệnh kèm theo",
  runReview: "Rà soát",
  reviewing: "Đang rà soát…",
  sample: "Dùng đơn mẫu",
  clear: "Xóa",
  print: "In",
  emptyPrescription: "Hãy dán đơn thuốc trước.",
  stale: "Đơn hoặc người bệnh đã được sửa. Kết quả dưới đây là của lần rà soát trước.",
  result: "Kết quả rà soát",
  items: "Các dòng trong đơn",
  unknownItem: "Không có chuyên luận",
  findings: "Điểm cần lưu ý",
  graveFindings: "Cần xem lại trước khi dùng",
  noFindings: "Không phát hiện điểm nào trong phạm vi đã rà soát. Điều đó không có nghĩa là đơn an toàn.",
  reviewLimits: "Kết quả không thay cho việc duyệt đơn của dược sĩ.",
  pairs: "Từng cặp thuốc",
  drug: "Thuốc",
  pairQuotes: "Sách viết gì về các cặp",
  byClass: "theo nhóm thuốc",
  silence: "Sách không nhắc tới không có nghĩa là an toàn.",
};

/** Sentences with a value in them. */
export const SAY = {
  /** @param {number} count */
  monographs: (count) => `${count} chuyên luận`,
  /** @param {number} count */
  suggested: (count) => `${count} gợi ý. Dùng phím mũi tên để chọn.`,
  /** @param {string} most */
  tooLong: (most) => `Nội dung dài quá ${most} ký tự. Hãy rút ngắn lại.`,
  /** @param {number} most */
  tooManyDrugs: (most) => `Mỗi lần rà soát được tối đa ${most} thuốc. Hãy kiểm tra lại đơn.`,
  /** @param {string} fact */
  remove: (fact) => `Bỏ ${fact}`,
  /** @param {string} fact */
  removed: (fact) => `Đã bỏ ${fact} cho các câu hỏi tiếp theo`,
  /** @param {number} index @param {string} where */
  source: (index, where) => `Nguồn ${index}: ${where}`,
  /** @param {string} pages */
  pages: (pages) => `tr. ${pages}`,
  /** @param {number} row */
  row: (row) => `dòng ${row}`,
  /** @param {string} where */
  pageAlt: (where) => `Ảnh bản in, ${where}`,
  /** @param {string} section */
  linkTo: (section) => `Sao chép liên kết tới mục ${section}`,
  /** @param {string} count */
  days: (count) => `${count} ngày tuổi`,
  /** @param {string} count */
  months: (count) => `${count} tháng tuổi`,
  /** @param {number} years @param {number} months */
  years: (years, months) => (months ? `${years} tuổi ${months} tháng` : `${years} tuổi`),
  /** @param {string} value */
  creatinine: (value) => `creatinin ${value}`,
  /** @param {string} value */
  clearance: (value) => `Clcr ${value} ml/phút`,
  /** @param {string} weeks */
  pregnancy: (weeks) => `thai ${weeks} tuần`,
  /** @param {string} list */
  allergies: (list) => `dị ứng ${list}`,
  /** @param {string} lines */
  unreviewed: (lines) => `Không có chuyên luận nên chưa rà soát được đầy đủ: ${lines}`,
  /** @param {number} findings @param {number} mentioned @param {number} against @param {number} unchecked */
  reviewSummary: (findings, mentioned, against, unchecked) =>
    `${findings} điểm cần lưu ý · ${mentioned} cặp được nhắc tới` +
    (against ? `, trong đó ${against} cặp chống chỉ định hoặc khuyên tránh` : "") +
    (unchecked ? ` · ${unchecked} cặp chưa kiểm tra được` : ""),
};

/** @type {Record<string, string>} */
export const STAGES = {
  sending: "Đang gửi câu hỏi…",
  understanding: "Đang đọc câu hỏi…",
  retrieving: "Đang tra sách…",
  writing: "Đang soạn câu trả lời…",
  verifying: "Đang đối chiếu với sách…",
  repairing: "Đang sửa lại cho khớp với sách…",
};

/** @type {Record<string, string>} */
export const OUTCOMES = {
  urgent: "Khẩn cấp",
  clarify: "Cần thêm thông tin",
  verify: "Cần đối chiếu bản in",
  abstain: "Không có câu trả lời từ sách",
  rejected: "Câu trả lời không qua được bước đối chiếu",
  outage: "Sự cố hệ thống",
};

export const FAILURES = {
  network: "Không kết nối được với máy chủ. Hãy kiểm tra mạng rồi thử lại.",
  slow: "Máy chủ trả lời quá chậm. Hãy thử lại.",
  busy: "Đang có quá nhiều yêu cầu. Hãy chờ một lát rồi thử lại.",
  denied: "Tài khoản này chưa được phép tra cứu. Hãy đăng nhập lại hoặc báo người quản trị.",
  refused: "Máy chủ không nhận yêu cầu này.",
  broken: "Máy chủ đang gặp sự cố. Hãy thử lại sau ít phút.",
  notTheBook: "Đây là lỗi kỹ thuật, không nói lên điều gì về nội dung sách.",
};

export const PAIR_STATES = {
  against: { sign: "!", words: "Chống chỉ định hoặc khuyên tránh" },
  mentioned: { sign: "●", words: "Có nhắc tới" },
  not_checked: { sign: "?", words: "Chưa kiểm tra được" },
  not_mentioned: { sign: "–", words: "Không nhắc tới" },
};

export const EXAMPLES = [
  { topic: "Liều dùng", message: "Người lớn uống paracetamol tối đa bao nhiêu một ngày?" },
  { topic: "Tính liều cho trẻ", message: "Liều ibuprofen hạ sốt cho bé 4 tuổi, 16 kg" },
  { topic: "Tương tác", message: "Warfarin dùng chung với clarithromycin được không?" },
  { topic: "Chức năng thận", message: "Bệnh nhân suy thận có dùng metformin được không?" },
];

export const SAMPLE_PRESCRIPTION = {
  prescription: [
    "1. Warfarin 5 mg, uống 1 viên/ngày",
    "2. Clarithromycin 500 mg, uống 1 viên x 2 lần/ngày",
    "3. Simvastatin 20 mg, uống 1 viên buổi tối",
    "4. Ibuprofen 400 mg, uống 1 viên x 3 lần/ngày",
    "5. Metformin 500 mg, uống 1 viên x 2 lần/ngày",
  ].join("\n"),
  patient: "Nam 72 tuổi, 60 kg, suy thận",
};
