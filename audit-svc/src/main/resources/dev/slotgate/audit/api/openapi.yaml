openapi: 3.1.0
info:
  title: Slotgate audit API
  version: "1"
  description: >-
    Searches over the audit trail. Events have the fields of their Avro records in slotgate.avdl, with absent values
    as null and times in ISO 8601. New fields and codes may appear.
security:
  - token: []
paths:
  /api/denials:
    get:
      operationId: denials
      summary: Refusals and denied calls, ordered by time, or by path when path is given
      parameters:
        - {name: request, in: query, description: A request id., schema: {type: string}}
        - $ref: "#/components/parameters/user"
        - {name: host, in: query, description: A host's name in the policy., schema: {type: string}}
        - {name: code, in: query, description: Such as NO_GRANT., schema: {type: string}}
        - $ref: "#/components/parameters/label"
        - name: path
          in: query
          description: Equal to resolvedPath, path or otherResolvedPath, or a folder above one.
          schema: {type: string}
        - name: destination
          in: query
          description: A host, on any port unless one follows a colon.
          schema: {type: string}
        - $ref: "#/components/parameters/since"
        - {name: until, in: query, description: Only before then. Written like since., schema: {type: string}}
        - $ref: "#/components/parameters/noise"
        - $ref: "#/components/parameters/order"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of denials.
          headers: {Slotgate-Current: {$ref: "#/components/headers/current"}}
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Denial"}}
                  next: {$ref: "#/components/schemas/Next"}
        default: {$ref: "#/components/responses/error"}
  /api/requests:
    get:
      operationId: requests
      summary: One row for each request id, ordered by time
      parameters:
        - $ref: "#/components/parameters/label"
        - $ref: "#/components/parameters/user"
        - $ref: "#/components/parameters/status"
        - {name: host, in: query, schema: {type: string}}
        - {name: code, in: query, description: The result's code., schema: {type: string}}
        - {name: within, in: query, description: The id of the launch that they ran within., schema: {type: string}}
        - $ref: "#/components/parameters/since"
        - {name: until, in: query, description: The first time that does not match., schema: {type: string}}
        - $ref: "#/components/parameters/order"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of requests.
          headers: {Slotgate-Current: {$ref: "#/components/headers/current"}}
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/RequestSummary"}}
                  next: {$ref: "#/components/schemas/Next"}
        default: {$ref: "#/components/responses/error"}
  /api/decisions:
    get:
      operationId: decisions
      summary: The same search as /api/requests, answered with each request's decision
      parameters:
        - $ref: "#/components/parameters/label"
        - $ref: "#/components/parameters/user"
        - $ref: "#/components/parameters/status"
        - {name: host, in: query, schema: {type: string}}
        - {name: code, in: query, description: The result's code., schema: {type: string}}
        - {name: within, in: query, description: The id of the launch that they ran within., schema: {type: string}}
        - $ref: "#/components/parameters/since"
        - {name: until, in: query, description: The first time that does not match., schema: {type: string}}
        - $ref: "#/components/parameters/order"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/cursor"
      responses:
        "200":
          description: A page of decisions.
          headers: {Slotgate-Current: {$ref: "#/components/headers/current"}}
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Decision"}}
                  next: {$ref: "#/components/schemas/Next"}
        default: {$ref: "#/components/responses/error"}
  /api/requests/{id}:
    get:
      operationId: request
      summary: The trail of one request
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/noise"
      responses:
        "200": {$ref: "#/components/responses/trace"}
        default: {$ref: "#/components/responses/error"}
  /api/trace:
    get:
      operationId: trace
      summary: The same trail, also for an id that a URL's path cannot hold
      parameters:
        - {name: request, in: query, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/noise"
      responses:
        "200": {$ref: "#/components/responses/trace"}
        default: {$ref: "#/components/responses/error"}
  /api/rebuild:
    post:
      operationId: rebuild
      summary: Make the store again, from the topic and from the events that it holds
      responses:
        "200":
          description: The store is made again, but a part of the old file could not be read.
          content: {application/json: {schema: {type: object, properties: {warning: {type: string}}}}}
        "204": {description: The store is whole again.}
        default: {$ref: "#/components/responses/error"}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    user: {name: user, in: query, description: The request's owner., schema: {type: string}}
    since: {name: since, in: query, description: "The earliest time to match: an ISO 8601 time or date, or an age such as 2h.", schema: {type: string}}
    noise: {name: noise, in: query, description: List routine probes too., schema: {type: boolean, default: false}}
    status: {name: status, in: query, schema: {$ref: "#/components/schemas/Status"}}
    label:
      name: label
      in: query
      description: NAME=VALUE. All must match.
      schema: {type: array, maxItems: 32, items: {type: string}}
    order: {name: order, in: query, schema: {enum: [asc, desc], default: asc}}
    limit:
      name: limit
      in: query
      description: A page of large rows is shorter, so only a null next marks the end.
      schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
    cursor: {name: cursor, in: query, description: The next of the same search's previous page., schema: {type: string}}
  headers:
    current:
      description: Whether the store held all that was on the topic when the call arrived.
      schema: {type: boolean}
  responses:
    trace:
      description: The attempt that used the id up or is running, and the denials of all attempts.
      headers: {Slotgate-Current: {$ref: "#/components/headers/current"}}
      content: {application/json: {schema: {$ref: "#/components/schemas/Trace"}}}
    error:
      description: >-
        400 for a bad, unknown or repeated parameter; 401 without the token; 404 for an unknown request id;
        500 if the store cannot be read; 503 if a rebuild did not finish.
      content: {application/json: {schema: {type: object, properties: {error: {type: string}}}}}
  schemas:
    Next: {type: [string, "null"], description: The cursor of the next page; null on the last.}
    Time: {type: string, format: date-time}
    Labels: {type: object, additionalProperties: {type: string}}
    Status: {enum: [PENDING, RUNNING, SUCCEEDED, FAILED, REFUSED, TIMED_OUT, CANCELLED, INTERRUPTED, UNKNOWN]}
    Denial:
      type: object
      properties:
        id: {type: string}
        requestId: {type: string}
        time: {$ref: "#/components/schemas/Time"}
        host: {type: [string, "null"]}
        user: {type: [string, "null"]}
        account: {type: [string, "null"]}
        labels: {$ref: "#/components/schemas/Labels"}
        stage: {enum: [ADMISSION, HOST, RUNTIME, UNKNOWN]}
        code: {type: string}
        message: {type: string}
        fix: {type: string}
        path: {type: [string, "null"], description: As written.}
        resolvedPath: {type: [string, "null"]}
        operation: {type: [string, "null"]}
        errno: {type: [string, "null"]}
        program: {type: [string, "null"]}
        count: {type: integer}
        noise: {type: boolean}
        blockedAt:
          type: [object, "null"]
          properties: {path: {type: string}, uid: {type: integer}, gid: {type: integer}, mode: {type: string}}
        otherPath: {type: [string, "null"]}
        otherResolvedPath: {type: [string, "null"]}
        destination: {type: [string, "null"], description: "HOST:PORT, or the host alone for a lookup."}
        remedy:
          type: [object, "null"]
          description: An entry to add to one of the request's lists, or else a command to run on the host.
          properties: {field: {type: string}, value: {type: string}, command: {type: string}}
        expected: {type: boolean, description: It matches one of the request's expectedDenials.}
    RequestSummary:
      type: object
      properties:
        id: {type: string}
        time: {$ref: "#/components/schemas/Time"}
        kind: {type: [string, "null"]}
        host: {type: [string, "null"]}
        user: {type: [string, "null"]}
        account: {type: [string, "null"]}
        labels: {$ref: "#/components/schemas/Labels"}
        command: {type: array, items: {type: string}}
        status: {$ref: "#/components/schemas/Status"}
        code: {type: [string, "null"]}
        exitCode: {type: [integer, "null"]}
        within: {type: [string, "null"]}
    Request: {type: object, description: The Request record without stdin and the values of env.}
    Decision:
      type: object
      properties:
        id: {type: string}
        submission: {type: string}
        attempt: {type: [string, "null"]}
        request: {$ref: "#/components/schemas/Request"}
        fingerprint: {type: string}
        host: {type: [string, "null"]}
        policyHash: {type: [string, "null"]}
        requestedAt: {$ref: "#/components/schemas/Time"}
        expiresAt: {$ref: "#/components/schemas/Time"}
        verdict:
          oneOf:
            - {type: object, description: The Approved record., required: [account]}
            - {type: object, description: The Refused record., required: [denial]}
    Trace:
      type: object
      properties:
        id: {type: string}
        request: {oneOf: [{$ref: "#/components/schemas/Request"}, {type: "null"}]}
        stdinBytes: {type: [integer, "null"]}
        sender: {type: [string, "null"], description: "Who sent it, such as a gateway's token."}
        decision: {oneOf: [{$ref: "#/components/schemas/Decision"}, {type: "null"}]}
        grants:
          type: array
          items: {type: object, properties: {path: {type: string}, access: {enum: [read, write, blocked, readOnly]}}}
        changes:
          type: array
          items:
            type: object
            properties: {path: {type: string}, before: {type: [string, "null"]}, after: {type: string}}
        denials: {type: array, items: {$ref: "#/components/schemas/Denial"}}
        denialsNext:
          type: [string, "null"]
          description: If there are more denials, the cursor for /api/denials with this request and noise.
        connections:
          type: array
          items:
            type: object
            properties:
              destination: {type: string}
              count: {type: integer}
              bytesSent: {type: integer}
              bytesReceived: {type: integer}
        notFound: {type: array, items: {type: string}}
        attachments:
          type: array
          items:
            type: object
            properties: {time: {$ref: "#/components/schemas/Time"}, action: {type: string}, peer: {type: string}}
        commands:
          type: array
          description: The newest 100 requests within this launch, oldest first.
          items: {$ref: "#/components/schemas/RequestSummary"}
        hasEarlierCommands: {type: boolean}
        result:
          type: [object, "null"]
          description: The Result record without stdout, denials and the text of outputs. Null until the request ends.
