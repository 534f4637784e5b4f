openapi: 3.1.0
info:
  title: Penstock
  version: "1"
  description: |
    What the console shows and does, for programs. Fields may be added, and are never renamed or taken away.
    `x-role` is the least role that an operation takes. A viewer gets no value that may come from a row.
    A request's body may have 16 KB.
servers:
  - url: /api/v1
security:
  - bearer: []

paths:
  /openapi.yaml:
    get:
      operationId: getDocument
      summary: This document
      x-role: viewer
      responses:
        "200": {description: The document, content: {application/yaml: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Refusal"}

  /pipelines:
    get:
      operationId: listPipelines
      summary: Where every pipeline stands
      x-role: viewer
      responses:
        "200":
          description: Each pipeline is in one of the two lists
          content: {application/json: {schema: {$ref: "#/components/schemas/Pipelines"}}}
        default: {$ref: "#/components/responses/Refusal"}

  /pipelines/{pipeline}:
    parameters: [{$ref: "#/components/parameters/pipeline"}]
    get:
      operationId: getStatus
      summary: What readers see, how fresh it is, and what is held
      x-role: viewer
      responses:
        "200":
          description: As `penstock status --json`
          content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}
        default: {$ref: "#/components/responses/Refusal"}

  /pipelines/{pipeline}/runs:
    parameters: [{$ref: "#/components/parameters/pipeline"}]
    get:
      operationId: listRuns
      summary: The runs that are kept, with the time of each step
      x-role: viewer
      responses:
        "200":
          description: Newest first
          content: {application/json: {schema: {$ref: "#/components/schemas/Timeline"}}}
        default: {$ref: "#/components/responses/Refusal"}

  /pipelines/{pipeline}/runs/{run}:
    parameters: [{$ref: "#/components/parameters/pipeline"}, {$ref: "#/components/parameters/run"}]
    get:
      operationId: getRun
      summary: One run's changes, checks and decisions
      x-role: viewer
      responses:
        "200":
          description: As `penstock show --json`
          content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}
        default: {$ref: "#/components/responses/Refusal"}

  /pipelines/{pipeline}/runs/{run}/rows:
    parameters: [{$ref: "#/components/parameters/pipeline"}, {$ref: "#/components/parameters/run"}]
    get:
      operationId: getFailingRows
      summary: Up to 100 of the rows that fail a check, and the query for all
      x-role: operator
      parameters:
        - {name: check, in: query, required: true, description: The check's whole name, schema: {type: string}}
      responses:
        "200":
          description: Values are text, cut at 500 characters
          content: {application/json: {schema: {$ref: "#/components/schemas/Rows"}}}
        default: {$ref: "#/components/responses/Refusal"}

  /pipelines/{pipeline}/runs/{run}/row:
    parameters: [{$ref: "#/components/parameters/pipeline"}, {$ref: "#/components/parameters/run"}]
    get:
      operationId: getRowStory
      summary: One row's last 30 versions
      x-role: operator
      parameters:
        - {name: table, in: query, required: true, description: "The table, with the key that it has in this run", schema: {type: string}}
        - {name: key1, in: query, required: true, description: "The value of the key's first column; key2 of its second, and so on", schema: {type: string}}
      responses:
        "200":
          description: Newest first
          content: {application/json: {schema: {$ref: "#/components/schemas/RowStory"}}}
        default: {$ref: "#/components/responses/Refusal"}

  /pipelines/{pipeline}/runs/{run}/lineage:
    parameters: [{$ref: "#/components/parameters/pipeline"}, {$ref: "#/components/parameters/run"}]
    get:
      operationId: getLineage
      summary: What the run's tables are made from, and what lies downstream of a failure
      x-role: viewer
      responses:
        "200":
          description: Each node follows its inputs
          content: {application/json: {schema: {$ref: "#/components/schemas/Lineage"}}}
        default: {$ref: "#/components/responses/Refusal"}

  /pipelines/{pipeline}/diff:
    parameters: [{$ref: "#/components/parameters/pipeline"}]
    get:
      operationId: getDiff
      summary: What differs between two runs
      x-role: viewer
      parameters:
        - {name: from, in: query, required: true, description: "A run's number or a pin's name", schema: {type: string}}
        - {name: to, in: query, required: true, description: "Likewise", schema: {type: string}}
      responses:
        "200":
          description: As `penstock diff --json`
          content: {application/json: {schema: {$ref: "#/components/schemas/Diff"}}}
        default: {$ref: "#/components/responses/Refusal"}

  /pipelines/{pipeline}/as-of:
    parameters: [{$ref: "#/components/parameters/pipeline"}]
    get:
      operationId: getRunAsOf
      summary: The run that readers saw at a time
      x-role: viewer
      parameters:
        - {name: time, in: query, required: true, description: "ISO 8601; in UTC if it has no offset", schema: {type: string}}
      responses:
        "200":
          description: If that run has expired, a refusal names the nearest
          content: {application/json: {schema: {$ref: "#/components/schemas/SeenAt"}}}
        default: {$ref: "#/components/responses/Refusal"}

  /pipelines/{pipeline}/suggestions:
    parameters: [{$ref: "#/components/parameters/pipeline"}]
    get:
      operationId: getSuggestions
      summary: The checks that the published data has always met
      x-role: operator
      responses:
        "200":
          description: As `penstock suggest`
          content: {application/json: {schema: {$ref: "#/components/schemas/Suggestions"}}}
        default: {$ref: "#/components/responses/Refusal"}

  /pipelines/{pipeline}/trends:
    parameters: [{$ref: "#/components/parameters/pipeline"}]
    get:
      operationId: getTrends
      summary: Row counts and check results over the runs that are kept
      x-role: viewer
      responses:
        "200":
          description: Oldest first
          content: {application/json: {schema: {$ref: "#/components/schemas/Trends"}}}
        default: {$ref: "#/components/responses/Refusal"}

  /pipelines/{pipeline}/requests:
    parameters: [{$ref: "#/components/parameters/pipeline"}]
    post:
      operationId: askForLoad
      summary: Ask for a load
      description: The id is the idempotency key. For 30 days, a repeat asks for nothing, and answers for the first.
      x-role: operator
      parameters: [{$ref: "#/components/parameters/wait"}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/NewRequest"}}}
      responses:
        "200": {$ref: "#/components/responses/Answered"}
        "202": {$ref: "#/components/responses/Unanswered"}
        default: {$ref: "#/components/responses/Refusal"}

  /pipelines/{pipeline}/requests/{id}:
    parameters: [{$ref: "#/components/parameters/pipeline"}, {$ref: "#/components/parameters/id"}]
    get:
      operationId: getRequest
      summary: What has come of a request
      x-role: viewer
      parameters: [{$ref: "#/components/parameters/wait"}]
      responses:
        "200": {$ref: "#/components/responses/Answered"}
        "202": {$ref: "#/components/responses/Unanswered"}
        default: {$ref: "#/components/responses/Refusal"}

  /pipelines/{pipeline}/decisions:
    parameters: [{$ref: "#/components/parameters/pipeline"}]
    get:
      operationId: listDecisions
      summary: Every decision
      x-role: viewer
      responses:
        "200":
          description: Newest first
          content: {application/json: {schema: {$ref: "#/components/schemas/Decisions"}}}
        default: {$ref: "#/components/responses/Refusal"}
    post:
      operationId: decide
      summary: Release, accept, withdraw, roll back, resume, pin or unpin
      description: The ledger records it with the caller's name, and the publisher carries it out or refuses it.
      x-role: operator
      parameters: [{$ref: "#/components/parameters/wait"}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/NewDecision"}}}
      responses:
        "200": {$ref: "#/components/responses/Settled"}
        "202": {$ref: "#/components/responses/Unsettled"}
        default: {$ref: "#/components/responses/Refusal"}

  /pipelines/{pipeline}/decisions/{id}:
    parameters: [{$ref: "#/components/parameters/pipeline"}, {$ref: "#/components/parameters/id"}]
    get:
      operationId: getDecision
      summary: What has come of a decision
      x-role: viewer
      parameters: [{$ref: "#/components/parameters/wait"}]
      responses:
        "200": {$ref: "#/components/responses/Settled"}
        "202": {$ref: "#/components/responses/Unsettled"}
        default: {$ref: "#/components/responses/Refusal"}

  /pipelines/{pipeline}/erasures:
    parameters: [{$ref: "#/components/parameters/pipeline"}]
    post:
      operationId: erase
      summary: Erase some keys' rows, or some of their columns, from every stored version
      description: The loader loads, and then carries it out or refuses it. A repeat of an id answers for the first.
      x-role: operator
      parameters: [{$ref: "#/components/parameters/wait"}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/NewErasure"}}}
      responses:
        "200": {$ref: "#/components/responses/Erased"}
        "202": {$ref: "#/components/responses/Erasing"}
        default: {$ref: "#/components/responses/Refusal"}

  /pipelines/{pipeline}/erasures/{id}:
    parameters: [{$ref: "#/components/parameters/pipeline"}, {$ref: "#/components/parameters/id"}]
    get:
      operationId: getErasure
      summary: An erasure's receipt
      x-role: operator
      parameters: [{$ref: "#/components/parameters/wait"}]
      responses:
        "200": {$ref: "#/components/responses/Erased"}
        "202": {$ref: "#/components/responses/Erasing"}
        default: {$ref: "#/components/responses/Refusal"}

components:
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: One of Penstock's tokens, or an access token of its OIDC issuer. With neither set up, the token that Penstock generated.

  parameters:
    pipeline: {name: pipeline, in: path, required: true, schema: {type: string}}
    run: {name: run, in: path, required: true, schema: {type: integer}}
    id: {name: id, in: path, required: true, schema: {type: string}}
    wait:
      name: wait
      in: query
      description: Seconds to hold the response for an outcome
      schema: {type: integer, minimum: 0, maximum: 50, default: 0}

  headers:
    Location: {description: Where to ask again, schema: {type: string}}
    Retry-After: {description: Seconds, schema: {type: integer}}

  responses:
    Answered:
      description: It has an outcome, good or bad
      content: {application/json: {schema: {$ref: "#/components/schemas/Answer"}}}
    Unanswered:
      description: It is pending
      headers:
        Location: {$ref: "#/components/headers/Location"}
        Retry-After: {$ref: "#/components/headers/Retry-After"}
      content: {application/json: {schema: {$ref: "#/components/schemas/Answer"}}}
    Settled:
      description: It is done or refused
      content: {application/json: {schema: {$ref: "#/components/schemas/Decision"}}}
    Unsettled:
      description: It waits for the publisher
      headers:
        Location: {$ref: "#/components/headers/Location"}
        Retry-After: {$ref: "#/components/headers/Retry-After"}
      content: {application/json: {schema: {$ref: "#/components/schemas/Decision"}}}
    Erased:
      description: It is done or refused
      content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}
    Erasing:
      description: It is pending or waiting
      headers:
        Location: {$ref: "#/components/headers/Location"}
        Retry-After: {$ref: "#/components/headers/Retry-After"}
      content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}
    Refusal:
      description: 400 bad input, 401 no valid credential, 403 not allowed, 404 unknown, 413 too large, 415 not JSON, 503 try again
      content: {application/json: {schema: {$ref: "#/components/schemas/Refusal"}}}

  schemas:
    Refusal:
      type: object
      properties:
        error: {type: string}
        fix: {type: string}

    Pipelines:
      type: object
      properties:
        pipelines: {type: array, items: {$ref: "#/components/schemas/Status"}}
        unreadable:
          type: array
          items:
            type: object
            properties:
              pipeline: {type: string}
              error: {type: string}

    State:
      enum: [loading, loaded, passed, held, published, superseded, expired, null]

    Status:
      type: object
      properties:
        pipeline: {type: string}
        run: {type: [integer, "null"], description: The newest}
        state: {$ref: "#/components/schemas/State"}
        label: {type: [string, "null"]}
        loadedAt: {type: [string, "null"], format: date-time}
        publishedRun: {type: [integer, "null"], description: The run that readers see}
        publishedAt: {type: [string, "null"], format: date-time}
        sourcesReadAt: {type: [string, "null"], format: date-time}
        currentAsOf: {type: [string, "null"], format: date-time, description: When what readers see was last known to be current}
        late: {type: boolean}
        lateAt: {type: [string, "null"], format: date-time, description: "When it became late, or will"}
        quarantinedRows: {type: integer, description: Held back from the run that readers see}
        gateHeld: {type: boolean, description: After a rollback}
        pins:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              run: {type: integer}
              schema: {type: string}
        checks: {type: array, items: {$ref: "#/components/schemas/Check"}}
        lapsed:
          description: Checks that the newest run had passed, and no longer does
          type: array
          items: {$ref: "#/components/schemas/Check"}
        refreshes:
          description: Each Power BI semantic model's last refresh
          type: array
          items:
            type: object
            properties:
              model: {type: string}
              run: {type: integer}
              state: {enum: [owed, starting, running, completed, failed, cancelled]}
              since: {type: string, format: date-time}
              reason: {type: [string, "null"], description: Null for a viewer}
        failures:
          type: array
          items:
            type: object
            properties:
              step: {type: string}
              message: {type: string}
              since: {type: string, format: date-time}
        readAt: {type: string, format: date-time, description: When the ledger was read}

    CheckStatus:
      enum: [passed, unjudged, warned, quarantined, failed, error]

    Check:
      type: object
      properties:
        name: {type: string}
        table: {type: string}
        status: {$ref: "#/components/schemas/CheckStatus"}
        failedRows: {type: [integer, "null"]}
        examinedRows: {type: [integer, "null"]}
        acceptedRows: {type: integer}
        changedSince: {type: [integer, "null"], description: The run after which it read only changed rows}
        measured: {type: [number, "null"], description: Null for a viewer}
        detail: {type: [string, "null"]}
        sql: {type: [string, "null"], description: Only in a run; null for a viewer}
        sample:
          description: Only in a run; empty for a viewer
          type: array
          items: {type: object, additionalProperties: {type: [string, "null"]}}

    Run:
      type: object
      properties:
        pipeline: {type: string}
        run: {type: integer}
        state: {$ref: "#/components/schemas/State"}
        label: {type: [string, "null"]}
        loadedAt: {type: [string, "null"], format: date-time}
        publishedRun: {type: [integer, "null"]}
        quarantinedRows: {type: integer}
        comparedWith: {type: [integer, "null"], description: The run that changes are counted against}
        tables:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              rows: {type: integer}
              added: {type: integer}
              changed: {type: integer}
              removed: {type: integer}
              comparedBecause: {type: [string, "null"]}
        decisions:
          type: array
          items:
            type: object
            properties:
              kind: {type: string}
              subject: {type: [string, "null"]}
              login: {type: string, description: On the warehouse}
              osUser: {type: string, description: "The signed-in name, or the user who ran the command"}
              at: {type: string, format: date-time}
              reason: {type: string}
        checks: {type: array, items: {$ref: "#/components/schemas/Check"}}

    Timeline:
      type: object
      properties:
        pipeline: {type: string}
        runs:
          type: array
          items:
            type: object
            properties:
              run: {type: integer}
              state: {$ref: "#/components/schemas/State"}
              label: {type: [string, "null"]}
              verdict: {enum: [passed, warned, held, null]}
              released: {type: boolean}
              rolledBack: {type: boolean}
              heldBy: {type: array, items: {type: string}, description: The checks that failed}
              startedAt: {type: string, format: date-time}
              loadedAt: {type: [string, "null"], format: date-time}
              auditedAt: {type: [string, "null"], format: date-time}
              publishedAt: {type: [string, "null"], format: date-time, description: The first time}
              added: {type: [integer, "null"], description: Against the run before}
              changed: {type: [integer, "null"]}
              removed: {type: [integer, "null"]}

    Rows:
      type: object
      properties:
        check: {type: string}
        failedRows: {type: [integer, "null"]}
        sql: {type: [string, "null"]}
        columns: {type: array, items: {type: string}}
        rows: {type: array, items: {type: array, items: {type: [string, "null"]}}}

    Trends:
      type: object
      properties:
        pipeline: {type: string}
        tables:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              runs:
                type: array
                items:
                  type: object
                  properties:
                    run: {type: integer}
                    rows: {type: integer}
        checks:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              runs:
                type: array
                items:
                  type: object
                  properties:
                    run: {type: integer}
                    status: {$ref: "#/components/schemas/CheckStatus"}
                    failedRows: {type: [integer, "null"]}
                    measured: {type: [number, "null"], description: Null for a viewer}

    NewRequest:
      type: object
      required: [id]
      additionalProperties: false
      properties:
        id: {type: string, minLength: 1, maxLength: 200, description: Your own. It becomes the run's label}
        reason: {type: string, maxLength: 1000}

    Answer:
      type: object
      properties:
        pipeline: {type: string}
        id: {type: string}
        outcome: {enum: [pending, published, held, rolled_back, empty, failed]}
        run: {type: [integer, "null"]}
        failure: {type: [string, "null"]}
        requestedBy: {type: string}
        reason: {type: string}
        requestedAt: {type: string, format: date-time}
        console: {type: string, description: The page for a person to open}

    Values:
      description: As text, cut at 500 characters, in the order of the columns
      type: [array, "null"]
      items: {type: [string, "null"]}

    Diff:
      type: object
      properties:
        pipeline: {type: string}
        from: {type: integer}
        to: {type: integer}
        tables:
          description: Those that differ
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              added: {type: integer}
              changed: {type: integer}
              removed: {type: integer}
              notes: {type: array, items: {type: string}}
              key: {type: array, items: {type: string}}
              columns:
                type: array
                items:
                  type: object
                  properties:
                    name: {type: string}
                    changed: {type: integer, description: In how many rows}
                    sumMoved: {type: [number, "null"], description: Null for a viewer}
              samples:
                description: Empty for a viewer
                type: array
                items:
                  type: object
                  properties:
                    before: {$ref: "#/components/schemas/Values"}
                    after: {$ref: "#/components/schemas/Values"}

    RowStory:
      type: object
      properties:
        table: {type: string}
        cutShort: {type: boolean, description: There are earlier versions}
        columns: {type: array, items: {type: string}}
        versions:
          type: array
          items:
            type: object
            properties:
              from: {type: integer, description: The first kept run that has it}
              until: {type: [integer, "null"], description: The run that changed or removed it}
              loadedAt: {type: string, format: date-time}
              published: {type: boolean}
              values: {$ref: "#/components/schemas/Values"}

    Lineage:
      type: object
      properties:
        run: {type: integer}
        nodes:
          type: array
          items:
            type: object
            properties:
              id: {type: string}
              kind: {enum: [source, table, schema, report]}
              name: {type: string}
              standing: {enum: [fine, failed, downstream]}
              inputs: {type: array, items: {type: string}}

    SeenAt:
      type: object
      properties:
        run: {type: integer}
        publishedAt: {type: string, format: date-time}

    Suggestions:
      type: object
      properties:
        suggestions:
          type: array
          items:
            type: object
            properties:
              table: {type: string}
              check: {type: string, description: As YAML}
              evidence: {type: string}

    NewDecision:
      type: object
      required: [kind, reason]
      additionalProperties: false
      properties:
        kind: {enum: [release, accept, withdraw, rollback, resume, pin, unpin]}
        reason: {type: string, minLength: 1, maxLength: 1000}
        run: {type: integer, description: "For release, accept and rollback; optional for withdraw and pin"}
        seen: {type: integer, description: "Optional for release, rollback and resume: it is refused unless readers still see this run; 0 for none"}
        when: {enum: [now], description: "Optional for rollback: do not wait for a Power BI refresh"}
        check: {type: string, description: For accept and withdraw}
        until: {type: string, format: date, description: "Optional for accept: the last day, in UTC"}
        name: {type: string, description: For pin and unpin}

    Decision:
      type: object
      properties:
        id: {type: string}
        kind: {enum: [release, accept, withdraw, rollback, resume, pin, unpin, migrate, erase]}
        state: {enum: [pending, done, refused]}
        outcome: {type: [string, "null"], description: In words}
        run: {type: [integer, "null"]}
        subject: {type: [string, "null"], description: "The check, the pin, or the table of an erasure"}
        until: {type: [string, "null"], format: date-time}
        reason: {type: string}
        by: {type: string}
        at: {type: string, format: date-time}

    NewErasure:
      type: object
      required: [id, table, keys, reason]
      additionalProperties: false
      properties:
        id: {type: string, pattern: "^[A-Za-z0-9_.:-]{1,64}$", description: "Your own, such as the ticket's number"}
        table: {type: string}
        keys: {type: array, minItems: 1, items: {type: object, additionalProperties: {type: [string, integer]}}}
        columns: {type: array, items: {type: string}, description: "The rows stay, and these take today's values"}
        cascade: {type: boolean, description: The rows that refer to them go too}
        giveUp: {type: boolean, description: Runs and pins that cannot be cleaned are given up}
        reason: {type: string, minLength: 1, maxLength: 1000}

    Receipt:
      type: object
      properties:
        id: {type: string}
        state: {enum: [pending, waiting, done, refused]}
        table: {type: string}
        keys: {type: integer, description: How many were named}
        columns: {type: array, items: {type: string}}
        by: {type: string}
        login: {type: string, description: On the warehouse}
        reason: {type: string}
        requestedAt: {type: string, format: date-time}
        erasedAt: {type: [string, "null"], format: date-time}
        note: {type: [string, "null"], description: "What it waits for, or why it was refused"}
        effects:
          type: object
          properties:
            lines:
              type: array
              items:
                type: object
                properties:
                  relation: {type: string}
                  table: {type: string}
                  action: {type: string}
                  rows: {type: integer}
            givenUp:
              type: object
              properties:
                runs: {type: array, items: {type: integer}}
                pins: {type: array, items: {type: string}}
                because: {type: array, items: {type: string}}
            auditedRun: {type: [integer, "null"], description: "The published run, if it changed and was audited in full"}
            nowFailing: {type: array, items: {type: string}}
            beyondReach: {type: array, items: {type: string}}

    Decisions:
      type: object
      properties:
        pipeline: {type: string}
        decisions: {type: array, items: {$ref: "#/components/schemas/Decision"}}
