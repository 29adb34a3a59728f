// The parts of the API's types that the page reads. /v1/openapi.json describes them in full.

interface Source { edition: string; pack: string; demo: boolean }
interface SignIn { origin: string; client_id: string; scope: string }

interface Settings {
  source: Source;
  monographs: number;
  sign_in: SignIn | null;
  /** The words for populations, routes and sexes, by key. */
  titles: Record<string, string>;
  limits: { message: number; prescription: number; drugs: number };
}

interface Printed {
  chunk_id: string;
  member?: string | null;
  labels: string[];
  printed_page_start: number | null;
  printed_page_end: number | null;
  physical_page: number | null;
  bbox: [number, number, number, number] | null;
  source_crop: string | null;
  quarantined: boolean;
  mended: boolean;
}

interface Citation extends Printed {
  index: number;
  drug_id: string | null;
  section: string;
  title: string;
  evidence_text: string | null;
  row?: number;
}

interface Passage extends Printed { text: string }
interface Section { key: string; title: string; notices: { date: string; text: string }[]; passages: Passage[] }
interface Monograph { drug_id: string; name: string; members: string[]; sections: Section[]; source: Source }
interface Suggestion { label: string; drug_id: string; kind: "generic" | "brand" }
interface Notice { code: string; text: string }
interface Block { kind: string; title: string; text: string; citations: number[] }
interface QuickReply { label: string; message: string; style?: string }

interface Context {
  populations: string[];
  age_months: number | null;
  weight_kg: number | null;
  height_cm: number | null;
  sex: string | null;
  creatinine: string | null;
  clcr_ml_min: number | null;
  dialysis: boolean;
  pregnancy_weeks: number | null;
  allergies: string[];
  conditions: string[];
  route: string | null;
}

/** Whatever numbers its citations. */
interface Cited { citations: Citation[]; notices: Notice[]; source: Source }

interface Reply extends Cited {
  conversation_id: string;
  decision: "answerable" | "clarify" | "verify_pdf" | "abstain";
  reason: string;
  turn_type: string;
  answer: string | null;
  clarification: string | null;
  quick_replies: QuickReply[];
  context: Context;
  generated: boolean;
  blocks: Block[];
  pairs: Pair[];
}

interface ChatRequest { message: string; conversation_id?: string; request_id: string; style?: string; forget: string[] }

/** With neither a reply nor a failure, it is still on its way. */
interface Turn { request: ChatRequest; reply?: Reply; failure?: string }

interface Pair {
  names: [string, string];
  status: "mentioned" | "not_mentioned" | "not_checked";
  by_class: boolean;
  advised_against: boolean;
  why?: string;
  citations: number[];
}

interface Finding { kind: string; title: string; text: string; citations: number[] }
interface ReviewItem { text: string; names: string[]; status: "recognised" | "unknown" }
interface ReviewRequest { prescription: string; patient: string }
interface Review extends Cited { items: ReviewItem[]; pairs: Pair[]; findings: Finding[] }
interface Reviewed { request: ReviewRequest; review: Review; at: number }

interface Tokens { access: string; refresh?: string; expires: number }

/** What a tab keeps across a reload. */
interface Kept {
  turns: Turn[];
  forget: string[];
  draft: string;
  prescription: ReviewRequest;
  reviewed: Reviewed;
  recent: { id: string; name: string }[];
  tokens: Tokens;
  user: string;
  attempt: { state: string; verifier: string; hash: string };
}

type Child = Node | string | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | undefined | ((event: Event) => unknown)>;

/** `show` gets the parts of the address after the view's own name. */
interface View { element: HTMLElement; show(parts: string[]): void }
