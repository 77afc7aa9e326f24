//! The grammars know the language's words, and docs/other-editors.md works in a real Neovim.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tickloft_project::script::{keywords, type_names};

use crate::cli_driver::{stderr, succeeds};
use crate::folder::Folder;

const INTEGRATIONS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../integrations");

/// The words that some regular expressions spell out.
fn words<'p>(patterns: impl Iterator<Item = &'p str>) -> BTreeSet<&'p str> {
    let words = patterns.flat_map(|pattern| {
        // An escape has one letter, but for Vim's `\ze`.
        let mut parts = pattern.split('\\');
        let first = parts.next();
        first
            .into_iter()
            .chain(parts.map(|part| part.strip_prefix("ze").or(part.get(1..)).unwrap_or_default()))
    });
    let words =
        words.flat_map(|part| part.split(|letter: char| !letter.is_ascii_lowercase() && letter != '_'));
    words.filter(|word| !word.is_empty() && *word != "alnum").collect()
}

#[test]
fn the_grammars_have_exactly_the_languages_keywords_and_types() {
    let read = |file: &str| std::fs::read_to_string(Path::new(INTEGRATIONS).join(file)).unwrap();
    let (vim, grammar) = (read("vim/syntax/tick.vim"), read("vscode/tick.tmLanguage.json"));
    let grammar: Value = serde_json::from_str(&grammar).unwrap();
    let of_textmate = |scopes: &[&str]| {
        let rules = grammar["patterns"].as_array().unwrap().iter().filter(|rule| {
            let scope = rule["name"].as_str().or(rule["captures"]["1"]["name"].as_str()).unwrap();
            scopes.iter().any(|wanted| scope.starts_with(wanted))
        });
        words(rules.map(|rule| rule["match"].as_str().unwrap()))
    };
    let of_vim = |groups: &[&str]| {
        let rules = vim.lines().filter_map(|line| line.strip_prefix("syntax match ")?.split_once(' '));
        words(rules.filter(|(group, _)| groups.contains(group)).map(|(_, pattern)| pattern))
    };
    assert_eq!(of_textmate(&["keyword", "constant.language", "variable.language"]), keywords().collect());
    assert_eq!(of_vim(&["tickKeyword", "tickConstant"]), keywords().collect());
    assert_eq!(of_textmate(&["support.type"]), type_names().collect());
    assert_eq!(of_vim(&["tickType"]), type_names().collect());
}

/// Each line is what a user does, and then what Neovim must come to show.
const SESSION: &str = r#"
local function step(what, act, done)
    act()
    if not vim.wait(60000, done, 20) then io.stderr:write("never: " .. what .. "\n"); vim.cmd("cquit") end
    io.stderr:write("saw: " .. what .. "\n")
end
local function ex(command) return function() vim.cmd(command) end end
local function on(word, act) return function() vim.cmd("normal! gg0"); vim.fn.search(word, "cw"); act() end end
local function shown(part)
    return function()
        for _, window in ipairs(vim.api.nvim_list_wins()) do
            local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, false)
            if table.concat(lines, "\n"):find(part, 1, true) then return true end
        end
    end
end
local function group(word) vim.fn.search(word, "cw"); return vim.fn.synIDattr(vim.fn.synID(vim.fn.line("."), vim.fn.col("."), 1), "name") end
local function problems() return vim.diagnostic.get(0) end
local lsp = vim.lsp.buf

step("a problem", ex("edit scripts/hero.tick"), function() return #problems() == 1 and problems()[1].col == vim.fn.getline(2):find("pase") - 1 end)
step("colours", ex("normal! gg0"), function() return group("setting") .. group("log") .. group("😀") == "tickKeywordtickFunctiontickText" end)
step("an unsaved mend", ex("%s/pase/pace/"), function() return #problems() == 0 end)
step("formatting", lsp.format or lsp.formatting, shown("pace += 1"))
step("hover", on("pace +", lsp.hover), shown("Cells in a second."))
step("a signature", on("(0, 0)", lsp.signature_help), shown("create(prefab"))
step("a definition", on("pace +", lsp.definition), function() return vim.fn.line(".") == 1 and vim.fn.col(".") == 9 end)
step("uses", lsp.references, function() return #vim.fn.getqflist() == 3 end)
vim.cmd("cclose")
step("a rename", on("pace", function() lsp.rename("rate") end), shown("rate += 1"))
step("a prefab's rename", on("bolt", function() lsp.rename("arrow") end), shown('"arrow"'))
vim.cmd("wall")
step("RON", ex("edit prefabs/hero.ron"), shown("rate: 3"))
step("hover in RON", on("max", lsp.hover), shown("max: number"))
step("a definition from RON", on("rate", lsp.definition), function() return vim.fn.expand("%:t") == "hero.tick" end)
vim.cmd("qall!")
"#;

#[test]
#[ignore = "needs Neovim; scripts/release-check runs it"]
fn neovim_works_as_the_manual_sets_it_up() {
    let script = "\u{feff}setting pace = 2 // Cells in a second.\r\non tick { log(\"😀é\"); pase+=1; create(\"bolt\", (0, 0)) }\r\n";
    let folder = Folder::with(&[
        ("project.ron", "(name: \"Test\", start: \"main\")"),
        ("scenes/main.ron", "(entities: [(prefab: \"hero\"), (prefab: \"bolt\")])"),
        ("prefabs/hero.ron", "(components: [Health(max: 2), Script(name: \"hero\", pace: 3)])"),
        ("prefabs/bolt.ron", "()"),
        ("scripts/hero.tick", script),
        (".nvim/session.lua", SESSION),
    ]);
    let is_new =
        Command::new("nvim").args(["--clean", "-es", "+if !has('nvim-0.11') | cquit | endif"]).status();
    let page = include_str!("../../../../docs/other-editors.md");
    let setup = page.split("```lua").nth(if is_new.unwrap().success() { 1 } else { 2 }).unwrap();
    folder.write(
        ".nvim/init.lua",
        setup.split("```").next().unwrap().replace("/opt/tickloft/integrations", INTEGRATIONS),
    );

    let studio = Path::new(env!("CARGO_BIN_EXE_tickloft")).parent().unwrap().to_owned();
    let path = std::env::var_os("PATH").unwrap();
    let mut nvim = Command::new("nvim");
    nvim.current_dir(folder.root())
        .env("PATH", std::env::join_paths([studio].into_iter().chain(std::env::split_paths(&path))).unwrap());
    nvim.envs(
        ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"]
            .map(|name| (name, folder.path(".nvim"))),
    );
    // An error in the session would leave Neovim waiting, were it not for the last command.
    let said = stderr(&succeeds(nvim.args([
        "--headless",
        "-n",
        "-u",
        ".nvim/init.lua",
        "+luafile .nvim/session.lua",
        "+cquit",
    ])));
    assert_eq!(said.matches("saw: ").count(), SESSION.matches("\nstep(").count(), "{said}");
    let expected = script.replace("pase+=1", "pace += 1").replace("pace", "rate").replace("bolt", "arrow");
    assert_eq!(folder.read("scripts/hero.tick"), expected);
    assert!(folder.path("prefabs/arrow.ron").exists() && !folder.path("prefabs/bolt.ron").exists());
    folder.run("check .", 0);
}
