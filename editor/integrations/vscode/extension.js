const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/**
 * @param {import("vscode").ExtensionContext} context
 * @returns {Promise<void>}
 */
exports.activate = (context) => {
    const server = { command: workspace.getConfiguration("tickloft").get("path", "tickloft"), args: ["lsp"] };
    const documentSelector = [{ scheme: "file", pattern: "**/*.{tick,ron}" }];
    const client = new LanguageClient("tickloft", "Tickloft", server, { documentSelector });
    context.subscriptions.push(client);
    return client.start();
};
