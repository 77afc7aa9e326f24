//! `tickloft lsp` as a client sees it, and `tickloft fmt`.

use std::io::BufReader;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::cli_driver::{self, tickloft};
use crate::folder::Folder;

struct Client {
    server: Child,
    inbox: Receiver<Message>,
    /// The URI of the project's folder, whose name has a space.
    root: String,
}

impl Client {
    fn start(folder: &Folder, capabilities: Value) -> Self {
        let mut server = tickloft().arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let ((outbox, inbox), mut out) = (mpsc::channel(), BufReader::new(server.stdout.take().unwrap()));
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut out) {
                drop(outbox.send(message));
            }
        });
        let path = folder.path("my game").to_str().unwrap().replace('\\', "/").replace(' ', "%20");
        let mut client = Self { server, inbox, root: format!("file:///{}", path.trim_start_matches('/')) };
        let started = client.request("initialize", json!({ "capabilities": capabilities })).unwrap();
        assert_eq!(started["serverInfo"]["name"], "tickloft");
        client.notify("initialized", json!({}));
        client
    }

    fn uri(&self, path: &str) -> String {
        format!("{}/{path}", self.root)
    }

    fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
    }

    fn next(&self) -> Message {
        self.inbox.recv_timeout(Duration::from_secs(120)).expect("the server says nothing")
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value, String> {
        Message::from(Request::new(1.into(), method.into(), params))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
        loop {
            if let Message::Response(response) = self.next() {
                return response
                    .response_result
                    .map_err(|error| format!("{}: {}", error.code, error.message));
            }
        }
    }

    /// Asks about a line and a character of a file.
    fn ask(
        &mut self,
        method: &str,
        path: &str,
        (line, character): (u32, u32),
        mut more: Value,
    ) -> Result<Value, String> {
        more["textDocument"] = json!({ "uri": self.uri(path) });
        more["position"] = json!({ "line": line, "character": character });
        self.request(&format!("textDocument/{method}"), more)
    }

    fn open(&mut self, path: &str, text: &str) {
        let document = json!({ "uri": self.uri(path), "languageId": "tick", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    fn change(&mut self, path: &str, version: u32, text: &str) {
        let document = json!({ "uri": self.uri(path), "version": version });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
    }

    /// Those of an open file's version, or with null of a file that is not open.
    fn problems(&self, path: &str, version: Value) -> Vec<(String, String)> {
        loop {
            if let Message::Notification(Notification { params, .. }) = self.next()
                && params["uri"] == self.uri(path)
                && params["version"] == version
            {
                let all = params["diagnostics"].as_array().unwrap().iter();
                return all.map(|it| (range(it), it["message"].as_str().unwrap().to_owned())).collect();
            }
        }
    }

    fn stop(mut self) {
        assert_eq!(self.request("shutdown", Value::Null), Ok(Value::Null));
        self.notify("exit", Value::Null);
        assert!(self.server.wait().unwrap().success());
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        drop(self.server.kill().and_then(|()| self.server.wait()));
    }
}

/// As in `0:4-0:9`.
fn range(ranged: &Value) -> String {
    let [start, end] = ["start", "end"].map(|end| &ranged["range"][end]);
    format!("{}:{}-{}:{}", start["line"], start["character"], end["line"], end["character"])
}

fn game() -> Folder {
    Folder::with(&[
        ("my game/project.ron", "(name: \"Test\", start: \"main\")"),
        ("my game/scenes/main.ron", "(entities: [(prefab: \"héro\")])"),
        ("my game/prefabs/héro.ron", "\u{feff}(components: [Script(name: \"hero\", pace: 3)])\r\n"),
        ("my game/scripts/hero.tick", "setting pace = 2\n"),
    ])
}

const SCRIPT: &str = "scripts/hero.tick";
const PREFAB: &str = "prefabs/h%C3%A9ro.ron";
const TYPED: &str =
    "setting pace = 2 // In <cells>.\r\non tick { log(\"😀é\"); pace+=1; create(\"héro\", (0, 0)) }\r\n";

#[test]
fn the_server_answers_about_unsaved_text_in_utf16_positions() {
    let folder = game();
    let capabilities = json!({
        "textDocument": { "hover": { "contentFormat": ["markdown"] } },
        "workspace": { "workspaceEdit": { "documentChanges": true, "resourceOperations": ["rename"] } },
    });
    let (mut client, none) = (Client::start(&folder, capabilities), || json!({}));
    client.open(SCRIPT, &TYPED.replace("pace+=1", "pase+=1"));
    let problems = client.problems(SCRIPT, 1.into());
    assert!(
        matches!(&problems[..], [(at, why)] if at == "1:22-1:26" && why.contains("`pace`")),
        "{problems:?}"
    );
    client.change(SCRIPT, 2, TYPED);
    assert_eq!(client.problems(SCRIPT, 2.into()), []);

    let hover = client.ask("hover", SCRIPT, (1, 23), none()).unwrap();
    assert_eq!(
        (range(&hover).as_str(), &hover["contents"]["value"]),
        ("1:22-1:26", &json!("```tick\nsetting pace = 2\n```\n\nIn \\<cells\\>."))
    );
    assert_eq!(range(&client.ask("definition", SCRIPT, (1, 26), none()).unwrap()[0]), "0:8-0:12");
    assert_eq!(client.ask("definition", SCRIPT, (1, 40), none()).unwrap()[0]["uri"], client.uri(PREFAB));
    // The prefab's byte order mark takes no position.
    let uses = client
        .ask("references", SCRIPT, (0, 8), json!({ "context": { "includeDeclaration": false } }))
        .unwrap();
    assert_eq!(Vec::from_iter(uses.as_array().unwrap().iter().map(range)), ["1:22-1:26", "0:35-0:39"]);
    let help = client.ask("signatureHelp", SCRIPT, (1, 46), none()).unwrap();
    assert!(
        help["signatures"][0]["label"].as_str().unwrap().starts_with("create(")
            && help["activeParameter"] == 1,
        "{help}"
    );
    let offered = &client.ask("completion", SCRIPT, (1, 41), none()).unwrap()["items"][0]["textEdit"];
    assert_eq!((range(offered).as_str(), &offered["newText"]), ("1:39-1:41", &json!("héro")));
    let formatted = client.ask("formatting", SCRIPT, (0, 0), none()).unwrap();
    assert_eq!((range(&formatted[0]).as_str(), &formatted[0]["newText"]), ("1:22-1:29", &json!("pace += 1")));
    let symbols = client.ask("documentSymbol", SCRIPT, (0, 0), none()).unwrap();
    assert_eq!([&symbols[0]["name"], &symbols[1]["name"]], ["pace", "on tick"]);
    assert_eq!(client.request("workspace/symbol", json!({ "query": "HÉR" })).unwrap()[0]["name"], "héro");
    let tokens = client.ask("semanticTokens/full", SCRIPT, (0, 0), none()).unwrap();
    assert_eq!(json!(tokens["data"].as_array().unwrap()[..10]), json!([0, 0, 7, 1, 0, 0, 8, 4, 6, 1]));

    let renamed =
        &client.ask("rename", SCRIPT, (1, 40), json!({ "newName": "the hero" })).unwrap()["documentChanges"];
    assert_eq!(
        (range(&renamed[1]["edits"][0]).as_str(), &renamed[1]["textDocument"]["version"]),
        ("1:39-1:43", &json!(2)),
        "{renamed}"
    );
    assert_eq!(
        renamed[2],
        json!({ "kind": "rename", "oldUri": client.uri(PREFAB), "newUri": client.uri("prefabs/the%20hero.ron") })
    );
    assert!(client.ask("prepareRename", SCRIPT, (1, 11), none()).unwrap_err().contains("the engine's"));
    assert_eq!(folder.read("my game/scripts/hero.tick"), "setting pace = 2\n");
    client.stop();
}

#[test]
fn the_server_follows_broken_ron_and_the_disk_and_survives_what_it_cannot_answer() {
    let folder = game();
    let (mut client, none) = (Client::start(&folder, json!({})), || json!({}));
    client.open(PREFAB, "(\n components: [Helth()])");
    assert_eq!(client.problems(PREFAB, 1.into())[0].0, "1:14-1:21");
    client.change(PREFAB, 2, "(\n\n components: [Health(max: -5)])");
    assert_eq!(client.problems(PREFAB, 2.into())[0].0, "2:26-2:28");
    client.change(PREFAB, 3, "(components: [Sprite(frame: \"builtin/gl");
    assert_eq!(client.problems(PREFAB, 3.into()).len(), 1);
    assert_eq!(
        client.ask("completion", PREFAB, (0, 99), none()).unwrap()["items"][0]["label"],
        "builtin/glow"
    );
    assert!(
        client.ask("hover", PREFAB, (0, 22), none()).unwrap()["contents"]["value"]
            .as_str()
            .unwrap()
            .starts_with("frame: frame")
    );
    assert_eq!(client.ask("formatting", PREFAB, (0, 0), none()), Ok(Value::Null));
    client.notify("textDocument/didClose", json!({ "textDocument": { "uri": client.uri(PREFAB) } }));
    assert_eq!(client.problems(PREFAB, Value::Null), []);
    assert!(
        client
            .ask("rename", "scenes/main.ron", (0, 23), json!({ "newName": "a" }))
            .unwrap_err()
            .contains("cannot move files")
    );

    folder.write("my game/scripts/hero.tick", "var pace = 2\n");
    client.notify(
        "workspace/didChangeWatchedFiles",
        json!({ "changes": [{ "uri": client.uri(SCRIPT), "type": 2 }] }),
    );
    assert!(client.problems(PREFAB, Value::Null)[0].1.contains("pace"));

    assert_eq!(client.ask("hover", "scripts/missing.tick", (7, 7), none()), Ok(Value::Null));
    assert_eq!(
        client.request("textDocument/hover", json!({ "textDocument": { "uri": "untitled:1" } })),
        Ok(Value::Null)
    );
    assert!(client.request("textDocument/hover", Value::Null).unwrap_err().starts_with("-32602"));
    assert!(client.request("textDocument/codeLens", none()).unwrap_err().starts_with("-32601"));
    client.stop();
}

#[test]
fn fmt_tidies_a_project_and_with_check_only_says_so() {
    let folder = game();
    folder.write("my game/scripts/hero.tick", "setting  pace=2");
    let fmt = |flags: &[&str], status| {
        cli_driver::exits(tickloft().current_dir(folder.path("my game")).arg("fmt").args(flags), status)
    };
    let listed = cli_driver::json(&fmt(&["--check", "--json", SCRIPT], 1));
    assert_eq!(
        (&listed["changed"], folder.read("my game/scripts/hero.tick").as_str()),
        (&json!([SCRIPT]), "setting  pace=2")
    );
    fmt(&[], 0);
    assert_eq!(folder.read("my game/scripts/hero.tick"), "setting pace = 2\n");
    fmt(&["--check"], 0);
    folder.write("my game/scripts/foe.tick", "on  tick {");
    cli_driver::assert_holds(&cli_driver::stderr(&fmt(&[], 1)), "foe.tick:1");
    assert_eq!(folder.read("my game/scripts/foe.tick"), "on  tick {");
}

#[cfg(unix)]
#[test]
fn fmt_keeps_permissions_and_takes_an_extension_in_capitals() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::with(&[("A.TICK", "setting  pace=2")]);
    let file = folder.path("A.TICK");
    std::fs::set_permissions(&file, std::fs::Permissions::from_mode(0o750)).unwrap();
    cli_driver::exits(tickloft().arg("fmt").arg(&file), 0);
    assert_eq!(folder.read("A.TICK"), "setting pace = 2\n");
    assert_eq!(std::fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o750);
}

#[test]
fn a_buffer_whose_lines_end_in_cr_alone_is_formatted_and_renamed_in() {
    let folder = game();
    let mut client = Client::start(&folder, json!({}));
    client.open(SCRIPT, "setting pace = 2\ron tick { pace+=1 }");
    let formatted = client.ask("formatting", SCRIPT, (0, 0), json!({})).unwrap();
    let new =
        String::from_iter(formatted.as_array().unwrap().iter().map(|it| it["newText"].as_str().unwrap()));
    assert!(new.contains("+= 1") && new.ends_with('\r') && !new.contains('\n'), "{formatted}");
    let renamed = client.ask("rename", SCRIPT, (1, 11), json!({ "newName": "haste" })).unwrap();
    let edits = renamed["changes"][client.uri(SCRIPT)].as_array().unwrap();
    assert!(edits.len() == 2 && range(&edits[1]).starts_with("1:10-"), "{renamed}");
}
