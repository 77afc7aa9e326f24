//! `tickloft lsp`: the Language Server Protocol on standard input and output.
//!
//! The answers come from [`tickloft_project::services`], as the script panel's do. This folder only keeps the client's
//! unsaved text, and turns paths and bytes into URIs and positions.

mod answers;
mod checker;
mod edits;
mod lines;
mod symbols;
mod uris;
mod workspace;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use self::checker::Checker;
use self::workspace::Workspace;
use super::{Context, Failure, Outcome};

/// How long the client must be quiet before its edits are checked.
const QUIET: Duration = Duration::from_millis(150);

/// Serve scripts and RON files to another editor, by the Language Server Protocol on standard input and output
#[derive(clap::Args)]
pub(super) struct Args {
    /// Some clients pass this. It is the only way that the server talks
    #[arg(long = "stdio", hide = true)]
    _stdio: bool,
}

/// Why a request has no answer.
struct Refusal(ErrorCode, String);

impl From<String> for Refusal {
    fn from(why: String) -> Self {
        Self(ErrorCode::RequestFailed, why)
    }
}

pub(super) fn run(_: Args, context: &Context) -> Outcome {
    if context.json {
        return Err(Failure::Usage(
            "`tickloft lsp` has standard output to itself, so it takes no --json".into(),
        ));
    }
    let (connection, threads) = Connection::stdio();
    let was_shut_down = serve(connection, context)?;
    threads.join()?;
    if was_shut_down { Ok(()) } else { Err("the client left without `shutdown`".into()) }
}

fn capabilities() -> Value {
    json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": { "openClose": true, "change": 1, "save": true },
        "completionProvider": { "triggerCharacters": [".", "\"", "("] },
        "hoverProvider": true,
        "signatureHelpProvider": { "triggerCharacters": ["(", ","], "retriggerCharacters": [":"] },
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "documentFormattingProvider": true,
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "semanticTokensProvider": { "legend": symbols::legend(), "full": true },
    })
}

/// True if the client asked it to shut down before it left.
fn serve(connection: Connection, context: &Context) -> Result<bool, Failure> {
    let (id, start) = connection.initialize_start()?;
    let about = json!({ "name": "tickloft", "version": env!("CARGO_PKG_VERSION") });
    let Connection { sender, receiver } = connection;
    // If the client has gone, the next read says so.
    let send = move |message: Message| drop(sender.send(message));
    send(Response::new_ok(id, json!({ "capabilities": capabilities(), "serverInfo": about })).into());

    let (client, checker) = (&start["capabilities"], Checker::start(send.clone()));
    let mut workspace = Workspace::new(context.catalog());
    let folders = start["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
    for folder in folders.chain([&start["rootUri"]]).filter_map(Value::as_str) {
        workspace.find(&format!("{}/project.ron", folder.trim_end_matches('/')));
    }
    let mut is_shut_down = false;
    loop {
        let message = match workspace.needs_check() {
            true => receiver.recv_timeout(QUIET).map_err(|why| why.is_timeout()),
            false => receiver.recv().map_err(|_| false),
        };
        match message {
            Err(true) => workspace.unchecked().into_iter().for_each(|view| checker.check(view)),
            Err(false) => return Ok(is_shut_down),
            Ok(Message::Request(Request { id, method, params })) => {
                let answer = match method.as_str() {
                    _ if is_shut_down => {
                        Err(Refusal(ErrorCode::InvalidRequest, "The server has shut down.".into()))
                    }
                    "shutdown" => Ok(Value::Null),
                    _ => catch_unwind(AssertUnwindSafe(|| {
                        answers::answer(&mut workspace, client, &method, &params)
                    }))
                    .unwrap_or_else(|_| {
                        Err(Refusal(ErrorCode::InternalError, "Tickloft has a fault here.".into()))
                    }),
                };
                is_shut_down |= method == "shutdown";
                send(Message::Response(match answer {
                    Ok(result) => Response::new_ok(id, result),
                    Err(Refusal(code, why)) => Response::new_err(id, code as i32, why),
                }));
            }
            Ok(Message::Notification(Notification { method, params })) => match method.as_str() {
                "exit" => return Ok(is_shut_down),
                "initialized" => watch_files(client).into_iter().for_each(&send),
                _ => take_note(&mut workspace, &method, &params).into_iter().for_each(&send),
            },
            Ok(Message::Response(_)) => {}
        }
    }
}

/// Asks to be told of what other programs change, if the client can tell.
fn watch_files(client: &Value) -> Option<Message> {
    let watchers = json!({ "watchers": [{ "globPattern": "**/*" }] });
    let wish =
        json!({ "id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": watchers });
    let request =
        Request::new(0.into(), "client/registerCapability".into(), json!({ "registrations": [wish] }));
    (client["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true).then(|| request.into())
}

/// Gives anything that the user should be told.
fn take_note(workspace: &mut Workspace, method: &str, params: &Value) -> Option<Message> {
    let document = &params["textDocument"];
    let (uri, version) = (document["uri"].as_str().unwrap_or_default(), document["version"].as_i64());
    match method {
        "textDocument/didOpen" => {
            let Some((project, path)) = workspace.find(uri) else {
                let message = "This script is in no Tickloft project: no folder above it has a project.ron.";
                let warning =
                    Notification::new("window/showMessage".into(), json!({ "type": 2, "message": message }));
                return uri.ends_with(".tick").then(|| warning.into());
            };
            project.disk_changed();
            project.put(path, uri, document["text"].as_str()?, version);
        }
        "textDocument/didChange" => {
            let (project, path) = workspace.find(uri)?;
            project.put(path, uri, params["contentChanges"].as_array()?.last()?["text"].as_str()?, version);
        }
        "textDocument/didClose" => {
            let (project, path) = workspace.find(uri)?;
            project.close(&path);
        }
        "textDocument/didSave" => workspace.disk_changed(uri),
        "workspace/didChangeWatchedFiles" => {
            let changed = params["changes"].as_array()?.iter().filter_map(|change| change["uri"].as_str());
            changed.for_each(|uri| workspace.disk_changed(uri));
        }
        _ => {}
    }
    None
}
