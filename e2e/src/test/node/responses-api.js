// Usage: node responses-api.js COMMAND CONFIG AGENT...   Runs Codex against a stand-in for the Responses API on loopback, which
// has it run the command and then repeats the command's last line. It writes Codex's settings to CONFIG.
const {spawn} = require('child_process'), fs = require('fs'), http = require('http');
const [command, config, agent, ...words] = process.argv.slice(2);

function reply(input) {
    const ran = input.findLast(item => item.type === 'function_call_output');
    return ran
        ? {type: 'message', role: 'assistant', content: [{type: 'output_text', text: ran.output.trim().split('\n').pop()}]}
        : {type: 'function_call', call_id: 'call_1', name: 'exec_command', arguments: JSON.stringify({cmd: command, login: false})};
}

async function serve(request, response) {
    const body = Buffer.concat(await request.toArray());
    if (request.method !== 'POST') return response.writeHead(404).end();
    const send = (type, event) => response.write(`event: ${type}\ndata: ${JSON.stringify({type, ...event})}\n\n`);
    response.setHeader('content-type', 'text/event-stream');
    send('response.output_item.done', {item: reply(JSON.parse(body).input)});
    send('response.completed', {response: {id: 'response_1'}});
    response.end();
}

const server = http.createServer(serve).listen(0, '127.0.0.1', () => {
    fs.writeFileSync(config, `
model = "mock"
model_provider = "mock"
analytics.enabled = false
features.plugins = false
check_for_update_on_startup = false

[projects.${JSON.stringify(process.cwd())}]
trust_level = "trusted"

[model_providers.mock]
name = "mock"
base_url = "http://127.0.0.1:${server.address().port}/v1"
wire_api = "responses"
`);
    spawn(agent, words, {stdio: 'inherit'}).on('exit', code => process.exit(code ?? 1));
});
