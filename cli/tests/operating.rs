//! Drives the real binary as an operator does.
#![cfg(test)]

use std::fs;
use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;

const BOOK: &str = "<!-- page 7 -->\n# THUMAZOL\n\n## Chỉ định\n\nSốt.\n\n## Liều lượng và cách dùng\n\n\
                    Người lớn: Uống 10 25 mg mỗi lần.\n\n## Bảo quản\n\nNơi khô.\n";

struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn with_pack() -> Self {
        let desk = Self::new();
        desk.write("book.md", BOOK);
        assert!(desk.run("ingest book.md --out book.pack").status.success());
        desk
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_duocthu"));
        command.env_clear().current_dir(self.0.path()).args(line.split(' '));
        command
    }

    fn run(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }
}

fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap()
}

#[test]
fn no_part_of_the_reports_template_is_taken_until_it_is_filled_in() {
    let desk = Desk::with_pack();
    let report = text(&desk.read("book.pack.report.html")).replace("&quot;", "\"");
    let template = report.split_once("<pre>").unwrap().1.split_once("</pre>").unwrap().0;
    let (mend, release) = template.split_once("\n\n").unwrap();
    let status = |corrections: &str| {
        desk.write("fix.toml", corrections);
        desk.run("ingest book.md --out book.pack --corrections fix.toml").status.code()
    };
    assert_eq!([template, mend, release].map(status), [Some(2); 3]);
    assert_eq!(status(&release.replace("\"\"", "\"DS. Lan\"")), Some(0));
}

#[test]
fn ask_names_the_cause_of_a_fault_and_is_otherwise_quiet() {
    let desk = Desk::with_pack();
    let ask = "ask --json --pack book.pack chỉ định thumazol";
    assert_eq!(text(&desk.run(ask).stderr), "");
    let mut pack = desk.read("book.pack");
    *pack.last_mut().unwrap() ^= 1;
    desk.write("book.pack", pack);
    let Output { stdout, stderr, .. } = desk.run(ask);
    assert_eq!(serde_json::from_slice::<Value>(&stdout).unwrap()["reason"], "pack_unreadable");
    assert!(text(&stderr).starts_with("duocthu: the pack is damaged"), "{}", text(&stderr));
}

#[test]
fn doctor_finds_damage_anywhere_in_a_pack() {
    let desk = Desk::with_pack();
    let whole = desk.read("book.pack");
    for at in (0..whole.len()).step_by(whole.len() / 16) {
        let mut pack = whole.clone();
        pack[at] ^= 1;
        desk.write("book.pack", pack);
        assert_eq!(desk.run("doctor --pack book.pack").status.code(), Some(1), "byte {at}");
    }
}

#[test]
fn doctor_checks_where_serve_would_listen() {
    let desk = Desk::with_pack();
    let doctor = |name, value| desk.command("doctor --pack book.pack").env(name, value).output().unwrap();
    assert!(!text(&doctor("DUOCTHU_HOST", "127.0.0.1").stdout).contains("warning"));
    assert!(text(&doctor("DUOCTHU_HOST", "0.0.0.0").stdout).contains("signs nobody in"));
    assert_eq!(doctor("DUOCTHU_PORT", "80800").status.code(), Some(2));
}

#[test]
fn eval_skips_a_drug_that_the_pack_lacks_but_not_a_misspelt_one() {
    let desk = Desk::new();
    let case = |(drug, needs): (&str, &[&str])| {
        let turn = json!({"say": "Chống chỉ định của metformin", "expect": {"drugs": [drug]}});
        json!({"id": drug, "needs": needs, "turns": [turn]})
    };
    let cases = [("metfromin", &[][..]), ("metformine", &[]), ("digoxin", &[]), ("ampicilin", &["ampicilin"])];
    desk.write("own.jsonl", json!(cases.map(case)).to_string());
    let output = desk.run("eval --json own.jsonl");
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!([0, 1, 2, 3].map(|n| report["cases"][n]["outcome"].clone()), ["off", "right", "skipped", "skipped"]);
    assert!(text(&output.stdout).contains("slip for `metformin`") && output.status.code() == Some(1));
}

#[cfg(unix)]
#[test]
fn serve_finishes_a_turn_in_flight_when_it_is_told_to_stop() {
    use std::io::{BufRead, BufReader, Read, Write};
    use std::net::TcpStream;
    use std::process::Stdio;

    let desk = Desk::new();
    let mut server = desk.command("serve --json --port 0").stdout(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let address = serde_json::from_str::<Value>(&line).unwrap()["url"].as_str().unwrap().replace("http://", "");
    let body = json!({"message": "Chống chỉ định của metformin"}).to_string();
    let mut client = TcpStream::connect(address).unwrap();
    let head = "POST /v1/chat HTTP/1.1\r\nHost: here\r\nContent-Type: application/json\r\nExpect: 100-continue";
    write!(client, "{head}\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
    // "100 Continue" shows that the request is under way.
    client.read_exact(&mut [0; 12]).unwrap();

    assert!(Command::new("sh").args(["-c", &format!("kill -TERM {}", server.id())]).status().unwrap().success());
    std::thread::sleep(std::time::Duration::from_millis(300));
    client.write_all(body.as_bytes()).unwrap();
    let mut reply = String::new();
    client.read_to_string(&mut reply).unwrap();
    assert!(server.wait().unwrap().success());
    assert!(reply.contains("200 OK") && reply.contains("\"answerable\""), "{reply}");
}
