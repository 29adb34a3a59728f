//! Runs the binary against a scripted model on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};

use duocthu_core::reply::Reply;
use duocthu_tests::converse::{Call, Move, Script, Server, writer};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::runtime::Runtime;

pub const BOOK: &str = include_str!("book.md");
pub const DOSE: &str = "Liều uống zentamol cho người lớn?";

pub struct Rig {
    pub server: Server,
    settings: Vec<(&'static str, String)>,
    folder: TempDir,
    _runtime: Runtime,
}

impl Rig {
    pub fn new(script: Script) -> Self {
        Self::playing(move |call| script.play(call))
    }

    /// The writer makes these claims, each citing the passages given, and the judge accepts all.
    pub fn claiming(claims: &'static [(&'static str, &'static [usize])]) -> Self {
        let claims: Vec<_> = claims.iter().map(|(text, cited)| json!({"text": text, "passages": cited})).collect();
        Self::playing(move |call| match call.task {
            "write" => Move::Say(writer::answer(claims.clone())),
            _ => Script::Faithful.play(call),
        })
    }

    pub fn playing(play: impl Fn(&Call) -> Move + Send + Sync + 'static) -> Self {
        let runtime = Runtime::new().unwrap();
        let server = runtime.block_on(Server::playing(play)).unwrap();
        let settings = vec![("DUOCTHU_MODEL", "bedrock:anthropic.scripted".to_owned())];
        let rig = Self { server, settings, folder: TempDir::new().unwrap(), _runtime: runtime };
        let book = rig.file("book.md", BOOK);
        rig.ingesting(&[book.to_str().unwrap()])
    }

    pub fn ingesting(self, sources: &[&str]) -> Self {
        let pack = self.folder.path().join("pack");
        let output = self.run(&[&["ingest", "--out", pack.to_str().unwrap()], sources].concat(), "");
        assert!(pack.exists(), "{}", String::from_utf8_lossy(&output.stderr));
        self
    }

    pub fn set(mut self, name: &'static str, value: &str) -> Self {
        self.settings.push((name, value.to_owned()));
        self
    }

    pub fn through_openai(self) -> Self {
        let url = self.server.url();
        self.set("DUOCTHU_MODEL", "openai:scripted").set("DUOCTHU_MODEL_URL", &url)
    }

    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.path().join(name);
        std::fs::write(&path, content).unwrap();
        path
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_duocthu"));
        command
            .args(args)
            .env_clear()
            .env("HOME", self.folder.path())
            .env("DUOCTHU_PACK", self.folder.path().join("pack"))
            .env("AWS_ENDPOINT_URL_BEDROCK_RUNTIME", self.server.url())
            .envs([("AWS_EC2_METADATA_DISABLED", "true"), ("AWS_REGION", "ap-southeast-1")])
            .envs([("AWS_ACCESS_KEY_ID", "test"), ("AWS_SECRET_ACCESS_KEY", "test")])
            .envs(self.settings.iter().cloned())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    /// One process for many turns.
    pub fn serve(&self) -> Served {
        let child = self.command(&["serve", "--json", "--port", "0"]).stderr(Stdio::null()).spawn().unwrap();
        let (mut served, mut line) = (Served { child, url: String::new() }, String::new());
        BufReader::new(served.child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        served.url = serde_json::from_str::<Value>(&line).unwrap()["url"].as_str().unwrap().to_owned();
        served
    }

    pub fn run(&self, args: &[&str], input: &str) -> Output {
        let mut child = self.command(args).spawn().unwrap();
        // A command that reads no input may be gone already.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        child.wait_with_output().unwrap()
    }

    /// The reply to the last line of a conversation.
    pub fn ask(&self, lines: &str) -> Reply {
        let Output { stdout, stderr, .. } = self.run(&["chat", "--json"], lines);
        let last = str::from_utf8(&stdout).unwrap().lines().last();
        serde_json::from_str(last.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&stderr)))).unwrap()
    }
}

pub struct Served {
    child: Child,
    pub url: String,
}

impl Served {
    pub fn say(&self, message: &str, conversation: Option<&str>) -> Reply {
        let body = json!({"message": message, "conversation_id": conversation}).to_string();
        let host = self.url.trim_start_matches("http://");
        // HTTP/1.0 has no chunks, and ends its reply by closing.
        let head = format!("POST /v1/chat HTTP/1.0\r\nHost: {host}\r\nContent-Type: application/json");
        let request = format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        let (mut stream, mut response) = (TcpStream::connect(host).unwrap(), String::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap_or_else(|_| panic!("{response}"))
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn sample(path: &str) -> String {
    let folder = std::env::var_os("DUOCTHU_SAMPLES").expect("DUOCTHU_SAMPLES is set");
    Path::new(&folder).join(path).to_str().unwrap().to_owned()
}

/// Everything in a reply that a client could show.
pub fn shown(reply: &Reply) -> String {
    serde_json::to_string(&(&reply.answer, &reply.clarification, &reply.blocks, &reply.quick_replies)).unwrap()
}
