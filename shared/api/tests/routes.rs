//! Every route, through the router, on the demo formulary.
#![cfg(test)]

use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use axum::Router;
use axum::body::{Body, Bytes};
use axum::http::request::Builder;
use axum::http::{HeaderMap, Request};
use base64::Engine;
use duocthu_api::{Caller, Deadline, ImageFolder, Images, Options, SignIn};
use duocthu_core::agent::{Agent, Ports, Settings};
use duocthu_core::formulary::Formulary;
use duocthu_core::model::{Models, Vote};
use duocthu_core::ports::{Completion, LanguageModel, ModelError, Prompt};
use http_body_util::BodyExt;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tower::ServiceExt;

const QUESTION: &str = "Chống chỉ định của metformin?";

struct Answer {
    status: u16,
    headers: HeaderMap,
    body: Bytes,
}

impl Answer {
    fn text(&self) -> &str {
        std::str::from_utf8(&self.body).unwrap()
    }

    fn json(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.text());
        serde_json::from_slice(&self.body).unwrap()
    }

    #[track_caller]
    fn assert_problem(&self, status: u16, field: Option<&str>) {
        let problem: Value = serde_json::from_slice(&self.body).unwrap();
        assert_eq!((self.status, problem["field"].as_str()), (status, field), "{problem}");
        assert_eq!(problem["status"], status);
        assert_eq!(self.headers["content-type"], "application/problem+json");
        assert!(problem["detail"].as_str().unwrap().contains(field.unwrap_or_default()));
        assert!(self.body.len() < 1000);
    }
}

fn agent_on(formulary: Formulary, ports: Ports) -> Arc<Agent> {
    Arc::new(Agent::new(Arc::new(formulary), ports, Settings::default()))
}

fn demo_agent() -> Arc<Agent> {
    agent_on(duocthu_ingest::demo().unwrap(), Ports::default())
}

fn demo() -> Router {
    duocthu_api::all(demo_agent(), Options::default())
}

async fn send(api: &Router, request: Builder, body: impl Into<Body>) -> Answer {
    let (head, body) = api.clone().oneshot(request.body(body.into()).unwrap()).await.unwrap().into_parts();
    Answer { status: head.status.as_u16(), headers: head.headers, body: body.collect().await.unwrap().to_bytes() }
}

async fn get(api: &Router, path: &str) -> Answer {
    send(api, Request::get(path), "").await
}

fn posting(path: &str) -> Builder {
    Request::post(path).header("content-type", "application/json; charset=utf-8")
}

async fn post(api: &Router, path: &str, body: Value) -> Answer {
    send(api, posting(path), body.to_string()).await
}

fn was_reset(reply: &Value) -> bool {
    reply["notices"].as_array().unwrap().iter().any(|notice| notice["code"] == "conversation_reset")
}

fn between<'a>(text: &'a str, open: &str, close: &str) -> &'a str {
    text.split_once(open).unwrap().1.split_once(close).unwrap().0
}

#[tokio::test]
async fn a_citation_is_a_passage_of_the_monograph() {
    let api = demo();
    let answer = post(&api, "/v1/chat", json!({"message": QUESTION})).await;
    assert_eq!(answer.headers["cache-control"], "no-store");
    let cited = &answer.json()["citations"][0];
    let monograph = get(&api, "/v1/drugs/metformin").await.json();
    let section = monograph["sections"].as_array().unwrap().iter().find(|one| one["key"] == cited["section"]).unwrap();
    let passage = section["passages"].as_array().unwrap().iter().find(|one| one["chunk_id"] == cited["chunk_id"]);
    assert_eq!(passage.unwrap()["text"], cited["evidence_text"]);
    assert_eq!(passage.unwrap()["printed_page_start"], cited["printed_page_start"]);
}

#[tokio::test]
async fn an_abstention_is_a_200() {
    let reply = post(&demo(), "/v1/chat", json!({"message": "Hôm nay thời tiết thế nào?"})).await.json();
    assert_ne!(reply["decision"], "answerable");
}

#[tokio::test]
async fn a_bad_turn_names_its_field() {
    let api = demo();
    for (body, field) in [
        (json!({}), "message"),
        (json!({"message": " \n"}), "message"),
        (json!({"message": 5}), "message"),
        (json!({"message": null}), "message"),
        (json!({"message": "ệ".repeat(2001)}), "message"),
        (json!({"message": "a", "style": "x".repeat(9000)}), "style"),
        (json!({"message": "a", "forget": ["shoe_size"]}), "forget"),
        (json!({"message": "a", "forget": "weight_kg"}), "forget"),
        (json!({"message": "a", "conversation_id": 7}), "conversation_id"),
        (json!({"message": "a", "request_id": "r".repeat(129)}), "request_id"),
        (json!({"message": "a", "patient": "bé 4 tuổi"}), "patient"),
        (json!({"message": "a", "x".repeat(9000): 1}), &"x".repeat(64)),
        (json!(["a"]), "body"),
    ] {
        post(&api, "/v1/chat", body).await.assert_problem(400, Some(field));
    }
    for body in [&b""[..], b"{", b"{\"message\": \"a\"} x", b"{\"message\": \"\xff\"}", b"message=a"] {
        send(&api, posting("/v1/chat"), body).await.assert_problem(400, Some("body"));
    }
    let form = Request::post("/v1/chat").header("content-type", "text/plain");
    send(&api, form, "{\"message\": \"a\"}").await.assert_problem(415, Some("Content-Type"));
}

#[tokio::test]
async fn a_body_may_be_64_kib_and_open_with_a_byte_order_mark() {
    let api = demo();
    let body = format!("\u{feff}{}", json!({"message": "e\u{323}\u{302}".repeat(2000)}));
    let full = format!("{body}{}", " ".repeat(64 * 1024 - body.len()));
    assert_eq!(send(&api, posting("/v1/chat"), full.clone()).await.status, 200);
    send(&api, posting("/v1/chat"), full + " ").await.assert_problem(413, Some("body"));
}

#[tokio::test]
async fn a_stream_has_stages_and_then_one_reply() {
    let streaming = || posting("/v1/chat").header("accept", "application/json;q=0.5, text/event-stream");
    let answer = send(&demo(), streaming(), json!({"message": QUESTION}).to_string()).await;
    assert_eq!(answer.headers["content-type"], "text/event-stream");
    let events: Vec<_> = answer.text().split_terminator("\n\n").collect();
    let (reply, stages) = events.split_last().unwrap();
    assert_eq!(stages[0], "event: stage\ndata: {\"stage\":\"understanding\"}");
    assert!(stages.iter().all(|event| event.starts_with("event: stage\n")));
    let reply: Value = serde_json::from_str(reply.strip_prefix("event: reply\ndata: ").unwrap()).unwrap();
    assert_eq!(reply["drugs"], json!(["metformin"]));
    send(&demo(), streaming(), "{}").await.assert_problem(400, Some("message"));
}

#[tokio::test]
async fn a_repeated_request_id_returns_the_stored_reply() {
    let (api, body) = (demo(), json!({"message": QUESTION, "request_id": "once"}));
    assert_eq!(post(&api, "/v1/chat", body.clone()).await.json(), post(&api, "/v1/chat", body).await.json());
}

#[tokio::test]
async fn only_its_caller_continues_or_forgets_a_conversation() {
    let api = demo();
    let turn = async |caller: &str, id: &Value| {
        let body = json!({"message": QUESTION, "conversation_id": id}).to_string();
        send(&api, posting("/v1/chat").extension(Caller(caller.into())), body).await.json()
    };
    let id = turn("first", &Value::Null).await["conversation_id"].clone();
    let forget = async |caller: &str| {
        let request = Request::delete(format!("/v1/conversations/{}", id.as_str().unwrap()));
        assert_eq!(send(&api, request.extension(Caller(caller.into())), "").await.json(), json!({"forgotten": true}));
    };
    assert!(was_reset(&turn("second", &id).await));
    forget("second").await;
    assert!(!was_reset(&turn("first", &id).await));
    forget("first").await;
    assert!(was_reset(&turn("first", &id).await));
}

struct Silent;

#[async_trait]
impl LanguageModel for Silent {
    async fn complete(&self, _: &Prompt) -> Result<Completion, ModelError> {
        std::future::pending().await
    }
}

#[tokio::test]
async fn the_hosts_deadline_ends_a_turn() {
    let models = Models { writer: Arc::new(Silent), judge: Arc::new(Silent), vote: Vote::default() };
    let agent = agent_on(duocthu_ingest::demo().unwrap(), Ports { models: Some(models), ..Ports::default() });
    let api = duocthu_api::chat(agent, Options::default());
    let request = posting("/v1/chat").extension(Deadline(Instant::now() + Duration::from_millis(300)));
    let turn = send(&api, request, json!({"message": QUESTION}).to_string());
    let answer = tokio::time::timeout(Settings::default().budget / 2, turn).await.unwrap();
    assert_eq!(answer.json()["reason"], "request_budget_exhausted");
}

#[tokio::test]
async fn a_review_reads_each_line_and_refuses_past_its_limits() {
    let api = demo();
    let review = post(&api, "/v1/review", json!({"prescription": "Warfarin 5 mg\r\nIbuprofen 400 mg"})).await.json();
    assert_eq!(review["items"][1]["drugs"], json!(["ibuprofen"]));
    assert_eq!(review["pairs"][0]["status"], "mentioned");
    for (body, field) in [
        (json!({"patient": "nam"}), "prescription"),
        (json!({"prescription": "a".repeat(8001)}), "prescription"),
        (json!({"prescription": "Warfarin 5 mg\n".repeat(41)}), "prescription"),
        (json!({"prescription": "Warfarin", "patient": {"age": 4}}), "patient"),
        (json!({"prescription": "Amoxicilin", "patinet": "dị ứng penicilin"}), "patinet"),
    ] {
        post(&api, "/v1/review", body).await.assert_problem(400, Some(field));
    }
}

#[tokio::test]
async fn suggestions_keep_to_k() {
    let api = demo();
    let found = get(&api, "/v1/autocomplete?q=METF").await.json();
    assert_eq!(found["suggestions"][0], json!({"label": "Metformin", "drug_id": "metformin", "kind": "generic"}));
    assert_eq!(get(&api, "/v1/autocomplete?q=c&k=2").await.json()["suggestions"].as_array().unwrap().len(), 2);
    assert_eq!(get(&api, "/v1/autocomplete?q=+&k=50").await.json()["suggestions"], json!([]));
    let long = format!("q={}", "a".repeat(201));
    for (query, field) in [("", "q"), (&long, "q"), ("q=a&k=51", "k"), ("q=a&k=0", "k"), ("q=a&k=x", "k")] {
        get(&api, &format!("/v1/autocomplete?{query}")).await.assert_problem(400, Some(field));
    }
}

#[tokio::test]
async fn a_monograph_holds_back_its_damaged_text() {
    let text = "<!-- page 7 -->\n\n# THUMAZOL\n\n## Chỉ định\n\nSốt.\n\n## Liều lượng và cách dùng\n\n\
                Người lớn: Uống 500 1 000 mg mỗi lần.\n";
    let api = duocthu_api::lookup(Arc::new(duocthu_ingest::from_markdown(text).unwrap()), Options::default());
    let answer = get(&api, "/v1/drugs/thumazol").await;
    assert_eq!(answer.json()["sections"][1]["passages"][0]["quarantined"], true);
    assert!(!answer.text().contains("1 000"));
    assert_eq!(get(&api, "/v1/health").await.json()["source"]["monographs"], 1);
    get(&api, "/v1/drugs/metformin").await.assert_problem(404, Some("id"));
    get(&api, "/v1/drugs/%ff").await.assert_problem(400, Some("path"));
}

#[tokio::test]
async fn health_fails_once_a_turn_has_met_damage() {
    let book = duocthu_ingest::demo_book().unwrap();
    let mut pack = duocthu_core::formulary::pack::build(&book, &|| ()).unwrap().bytes;
    *pack.last_mut().unwrap() ^= 1;
    let api = duocthu_api::all(agent_on(Formulary::from_bytes(pack).unwrap(), Ports::default()), Options::default());
    assert_eq!(get(&api, "/v1/health").await.json()["status"], "ok");
    let message = format!("Chống chỉ định của {}", book.monographs.last().unwrap().title);
    assert_eq!(post(&api, "/v1/chat", json!({"message": message})).await.json()["reason"], "pack_unreadable");
    get(&api, "/v1/health").await.assert_problem(503, None);
}

#[tokio::test]
async fn each_function_has_only_its_own_routes() {
    let agent = demo_agent();
    let lookup = duocthu_api::lookup(Arc::clone(agent.formulary()), Options::default());
    let chat = duocthu_api::chat(agent, Options::default());
    post(&lookup, "/v1/chat", json!({"message": QUESTION})).await.assert_problem(404, None);
    get(&chat, "/v1/health").await.assert_problem(404, None);
    let answer = get(&chat, "/v1/chat").await;
    answer.assert_problem(405, None);
    assert_eq!(answer.headers["allow"], "POST");
}

struct Down;

#[async_trait]
impl Images for Down {
    async fn read(&self, _: &str) -> std::io::Result<Option<Vec<u8>>> {
        Err(std::io::Error::other("private-bucket-name"))
    }
}

#[tokio::test]
async fn images_come_only_from_beside_the_pack() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["book.pack.images/pages/3.png", "book.pack.images/crops/p3-b1.png", "other.png"] {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, name).unwrap();
    }
    let with =
        |images: Arc<dyn Images>| duocthu_api::chat(demo_agent(), Options { images: Some(images), sign_in: None });
    let api = with(Arc::new(ImageFolder::beside(&folder.path().join("book.pack"))));
    assert!(get(&api, "/v1/pages/3").await.text().ends_with("3.png"));
    assert_eq!(get(&api, "/v1/crops/p3-b1").await.headers["content-type"], "image/png");
    get(&api, "/v1/pages/4").await.assert_problem(404, Some("n"));
    assert!(get(&api, "/v1/pages/0").await.text().contains("no citation gives it"));
    get(&api, "/v1/pages/-1").await.assert_problem(400, Some("n"));
    get(&api, "/v1/crops/..%2F..%2Fother").await.assert_problem(400, Some("id"));
    get(&demo(), "/v1/pages/3").await.assert_problem(404, Some("n"));

    let answer = get(&with(Arc::new(Down)), "/v1/pages/3").await;
    answer.assert_problem(503, None);
    assert!(!answer.text().contains("private"));
}

#[tokio::test]
async fn the_description_has_only_routes_and_schemas_that_exist() {
    let api = demo();
    let answer = get(&api, "/v1/openapi.json").await;
    let description = answer.json();
    for reference in answer.text().split("\"$ref\":\"#").skip(1) {
        let pointer = reference.split_once('"').unwrap().0;
        assert!(description.pointer(pointer).is_some(), "{pointer}");
    }
    let paths = description["paths"].as_object().unwrap();
    assert_eq!(paths.len(), 8);
    for (path, item) in paths {
        let request = Request::patch(path.replace(['{', '}'], ""));
        let allowed = send(&api, request, "").await.headers["allow"].to_str().unwrap().to_lowercase();
        assert!(item.get(allowed.split(',').next().unwrap()).is_some(), "{path}");
    }
    let message = &description["components"]["schemas"]["ChatRequest"]["properties"]["message"];
    assert_eq!(*message, json!({"type": "string", "maxLength": 2000}));
}

#[tokio::test]
async fn the_policy_allows_only_the_pages_own_script_and_style() {
    let answer = get(&demo(), "/").await;
    let policy = answer.headers["content-security-policy"].to_str().unwrap();
    for (open, close) in [("<script type=\"module\">", "</script>"), ("<style>", "</style>")] {
        let hash = base64::prelude::BASE64_STANDARD.encode(Sha256::digest(between(answer.text(), open, close)));
        assert!(policy.contains(&format!("'sha256-{hash}'")));
    }
    assert!(policy.starts_with("default-src 'none';") && policy.contains("connect-src 'self';"));
    assert!(!policy.contains("unsafe"));
}

#[tokio::test]
async fn a_requests_sign_in_reaches_the_page_as_data() {
    let sign_in = SignIn::new("https://login.example.org/", "</script><b>", "openid").unwrap();
    let answer = send(&demo(), Request::get("/").extension(sign_in), "").await;
    let settings: Value = serde_json::from_str(between(answer.text(), "id=\"settings\">", "</script>")).unwrap();
    assert_eq!(settings["sign_in"]["client_id"], "</script><b>");
    let policy = answer.headers["content-security-policy"].to_str().unwrap();
    assert!(policy.contains("connect-src 'self' https://login.example.org;"));
}

#[test]
fn a_sign_in_domain_is_a_secure_origin() {
    for domain in
        ["", "example.org", "http://example.org", "https://example.org/login", "https://a.org;b", "https://u@a.org"]
    {
        assert!(SignIn::new(domain, "client", "openid").is_err(), "{domain}");
    }
    assert!(SignIn::new("http://127.0.0.1:9000", "client", "openid").is_ok());
    assert!(SignIn::new("https://example.org", " ", "openid").is_err());
}
