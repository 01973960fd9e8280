// Runs one command through the gateway, with nothing but fetch. SLOTGATE_URL and SLOTGATE_TOKEN say where, and as whom.
// Usage: node run.ts COMMAND...   (Node 22.18 or later, or bun)

interface Result {
    status: string;
    retryable: boolean;
    exitCode: number | null;
    stdout: string;
    stderr: string;
    denials: {code: string; message: string; fix: string}[];
}

async function send(request: object): Promise<Result> {
    // With an id of its own, a request can be posted any number of times, and runs once.
    const body = JSON.stringify({id: crypto.randomUUID(), ...request});
    const headers = {Authorization: `Bearer ${process.env.SLOTGATE_TOKEN}`, 'Content-Type': 'application/json'};
    for (let failures = 0; ; ) {
        const {status, text} = await fetch(`${process.env.SLOTGATE_URL}/v1/requests`, {method: 'POST', headers, body})
            .then(async (response) => ({status: response.status, text: await response.text()}))
            .catch((cause) => ({status: 503, text: String(cause)}));
        if (status === 202) {
            failures = 0;
            continue;
        }
        if (status === 200 && !JSON.parse(text).retryable) return JSON.parse(text);
        if (![200, 429, 503].includes(status) || ++failures > 60) throw new Error(`${status} ${text}`);
        await new Promise((resolve) => setTimeout(resolve, 1000));
    }
}

const result = await send({kind: 'launch', command: process.argv.slice(2)});
process.stdout.write(result.stdout);
process.stderr.write(result.stderr);
for (const denial of result.denials) console.error(`${denial.code}  ${denial.message}\n  fix  ${denial.fix}`);
process.exitCode = result.status === 'SUCCEEDED' ? 0 : result.exitCode || 1;

export {};
