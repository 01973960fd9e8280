// Usage: origin.js FOLDER   The outside world, on loopback. Prints its ports, and notes each request in FOLDER/seen.
const crypto = require('crypto'), fs = require('fs'), http = require('http'), http2 = require('http2');
const net = require('net'), stream = require('stream'), zlib = require('zlib');

const folder = process.argv[2];
const note = what => fs.appendFileSync(`${folder}/seen`, JSON.stringify(what) + '\n');
const block = crypto.randomBytes(1 << 20);
const whenExists = (name, then) => fs.existsSync(`${folder}/${name}`) ? then() : setTimeout(whenExists, 20, name, then);

function* blocks(count) {
    for (let sent = 1; sent <= count; sent++) {
        fs.writeFileSync(`${folder}/megabytes`, `${sent}`);
        yield block;
    }
}

const routes = {
    hello: (request, response) => response.end('hello\n'),
    echo(request, response) {
        response.setHeader('x-echo', request.headers['x-api-key'] ?? '');
        response.end(JSON.stringify(request.headers));
    },
    gzip(request, response) {
        response.setHeader('content-encoding', 'gzip');
        response.end(zlib.gzipSync(JSON.stringify(request.headers)));
    },
    brotli(request, response) {
        response.setHeader('content-encoding', 'br');
        response.end(zlib.brotliCompressSync(JSON.stringify(request.headers)));
    },
    bomb(request, response) {
        response.setHeader('content-encoding', 'gzip');
        response.end(zlib.gzipSync(Buffer.alloc(16 << 20)));
    },
    events(request, response) {
        // It ends as the key begins.
        response.write('data: s');
        whenExists('go', () => response.end('econd\n\n'));
    },
    megabytes(request, response, count) {
        response.setHeader('content-length', count * block.length);
        stream.pipeline(stream.Readable.from(blocks(count), {objectMode: false}), response, () => {});
    },
    digest(request, response) {
        const hash = crypto.createHash('sha256');
        request.on('data', part => hash.update(part)).on('end', () => response.end(hash.digest('hex')));
    },
    // As a gRPC stream goes: each message is answered at once, and the status is a trailer.
    grpc(request, response) {
        response.setHeader('content-type', 'application/grpc');
        response.addTrailers({'grpc-status': '0', 'grpc-message': request.headers['x-api-key']});
        request.pipe(response);
    },
};

function serve(request, response) {
    const path = new URL(request.url, 'http://origin').pathname;
    const [, route, argument] = path.split('/');
    if (route !== 'quiet') note({...request.headers, url: request.url, version: request.httpVersion});
    if (route === 'quiet' || routes[route]) return (routes[route] ?? routes.hello)(request, response, argument);
    fs.readFile(`${folder}/files${path}`, (missing, content) => {
        response.writeHead(missing ? 404 : 200, {'content-type': path.endsWith('.html') ? 'text/html' : 'text/plain'});
        response.end(content);
    });
}

// Says the key that it was given, and then echoes. At /end it closes instead, and at /cut it does so without TLS's goodbye.
function webSocket(request, socket) {
    note(request.headers);
    const key = Buffer.from(request.headers['x-api-key']);
    const accept = crypto.createHash('sha1').update(request.headers['sec-websocket-key'] + '258EAFA5-E914-47DA-95CA-C5AB0DC85B11');
    socket.write('HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n');
    socket.write(`Sec-WebSocket-Accept: ${accept.digest('base64')}\r\n\r\n`);
    const greeting = Buffer.concat([Buffer.from([0x81, key.length]), key]);
    if (request.url === '/end') return socket.on('error', () => {}).end(greeting);
    if (request.url === '/cut') return socket.write(greeting, () => socket.destroy());
    socket.write(greeting);
    stream.pipeline(request.url === '/flood' ? stream.Readable.from(blocks(32), {objectMode: false}) : socket, socket, () => {});
}

function tunnel(request, client) {
    note({connect: request.url, ...request.headers});
    const server = net.connect(request.url.split(':').pop(), '127.0.0.1', () => {
        client.write('HTTP/1.1 200 OK\r\n\r\n');
        stream.pipeline(client, server, client, () => {});
    });
}

// Speaks first, and answers once the client has finished.
function raw(socket) {
    let heard = '';
    socket.on('error', () => {}).on('data', part => heard += part).write('ready\n');
    socket.on('end', () => { note({heard}); socket.end(heard); });
}

const identity = fs.readFileSync(`${folder}/origin.pem`);
const servers = [
    http2.createSecureServer({key: identity, cert: identity, allowHTTP1: true}, serve).on('upgrade', webSocket),
    http.createServer(serve).on('upgrade', webSocket).on('connect', tunnel),
    net.createServer({allowHalfOpen: true}, raw),
];
Promise.all(servers.map(server => new Promise(done => server.listen(0, '127.0.0.1', done))))
    .then(() => console.log('ports', ...servers.map(server => server.address().port)));
