//! The API's description. Its schemas come from the types that the routes read and write.

use axum::Json;
use duocthu_core::reply::{Reply, Review};
use duocthu_core::request::{ChatRequest, MAX_ID_CHARS, MAX_MESSAGE_CHARS, MAX_PRESCRIPTION_CHARS, ReviewRequest};
use schemars::JsonSchema;
use schemars::generate::{SchemaGenerator, SchemaSettings};
use serde_json::{Value, json};

use crate::conversation::{EVENT_STREAM, Forgotten, StageEvent};
use crate::drugs::{DEFAULT_SUGGESTIONS, Health, MAX_PREFIX_CHARS, MAX_SUGGESTIONS, MonographView, Suggestions};
use crate::images;
use crate::problem::{self, Problem};

/// Type, field, and the most characters.
const TEXT_LIMITS: [(&str, &str, usize); 5] = [
    ("ChatRequest", "message", MAX_MESSAGE_CHARS),
    ("ChatRequest", "conversation_id", MAX_ID_CHARS),
    ("ChatRequest", "request_id", MAX_ID_CHARS),
    ("ReviewRequest", "prescription", MAX_PRESCRIPTION_CHARS),
    ("ReviewRequest", "patient", MAX_MESSAGE_CHARS),
];

pub async fn description() -> Json<Value> {
    let settings = SchemaSettings::draft2020_12().with(|all| all.definitions_path = "/components/schemas".into());
    let mut types = settings.into_generator();
    let paths = paths(&mut types);
    let mut schemas = Value::Object(types.take_definitions(true));
    for (name, field, most) in TEXT_LIMITS {
        schemas[name]["properties"][field]["maxLength"] = most.into();
    }
    Json(json!({
        "openapi": "3.1.0",
        "info": {"title": "duocthu", "version": env!("CARGO_PKG_VERSION"), "license": {"name": "MIT"}},
        // Relative to this document, so that it holds under a stage prefix.
        "servers": [{"url": ".."}],
        "security": [{}, {"bearer": []}],
        "paths": paths,
        "components": {"schemas": schemas, "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}}},
    }))
}

fn paths(types: &mut SchemaGenerator) -> Value {
    let problem = json!({problem::MEDIA_TYPE: {"schema": types.subschema_for::<Problem>()}});
    let operation = |id: &str, summary: &str, content: Value| {
        json!({"operationId": id, "summary": summary, "responses": {
            "200": {"description": summary, "content": content},
            "default": {"description": "A bad request, or a fault", "content": problem},
        }})
    };
    let png = json!({images::MEDIA_TYPE: {}});
    let text = json!({"type": "string"});

    let mut replies = json_of::<Reply>(types);
    replies[EVENT_STREAM] = json!({"schema": {
        "type": "string",
        "description": "`stage` events, then one `reply` event",
        "x-events": {"stage": types.subschema_for::<StageEvent>(), "reply": types.subschema_for::<Reply>()},
    }});
    let mut chat = operation("chat", "One turn; every decision is a 200", replies);
    chat["requestBody"] = json!({"required": true, "content": json_of::<ChatRequest>(types)});
    let mut review = operation("review", "A prescription's pairs and findings", json_of::<Review>(types));
    review["requestBody"] = json!({"required": true, "content": json_of::<ReviewRequest>(types)});
    let mut complete = operation("autocomplete", "Names that start with `q`", json_of::<Suggestions>(types));
    complete["parameters"] = json!([
        {"name": "q", "in": "query", "required": true, "schema": {"type": "string", "maxLength": MAX_PREFIX_CHARS}},
        {"name": "k", "in": "query", "schema":
            {"type": "integer", "minimum": 1, "maximum": MAX_SUGGESTIONS, "default": DEFAULT_SUGGESTIONS}},
    ]);

    json!({
        "/v1/chat": {"post": chat},
        "/v1/conversations/{id}": {
            "parameters": in_path("id", &text),
            "delete": operation("forget", "Forgets a conversation", json_of::<Forgotten>(types)),
        },
        "/v1/review": {"post": review},
        "/v1/pages/{n}": {
            "parameters": in_path("n", &json!({"type": "integer", "minimum": 1})),
            "get": operation("page", "The image of a citation's `physical_page`", png.clone()),
        },
        "/v1/crops/{id}": {
            "parameters": in_path("id", &text),
            "get": operation("crop", "The image of a quarantined passage", png),
        },
        "/v1/autocomplete": {"get": complete},
        "/v1/drugs/{id}": {
            "parameters": in_path("id", &text),
            "get": operation("drug", "A whole monograph", json_of::<MonographView>(types)),
        },
        "/v1/health": {"get": operation("health", "The loaded edition, or 503 once damage is found", json_of::<Health>(types))},
    })
}

fn json_of<T: JsonSchema>(types: &mut SchemaGenerator) -> Value {
    json!({"application/json": {"schema": types.subschema_for::<T>()}})
}

fn in_path(name: &str, schema: &Value) -> Value {
    json!([{"name": name, "in": "path", "required": true, "schema": schema}])
}
